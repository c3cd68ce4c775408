// The kernels that number the groups and write them, which are the same for every width of word.
#include "kernels/group/one_block.cuh"

namespace pp::group
{

// Where the repeats were marked, the firsts are the other cold rows.
PP_DEVICE u32 count_marks(const Arguments &arguments, u64 sector)
{
    Sector marks = marks_of(arguments, sector);
    if (arguments.state->marks_repeats) {
        const Sector cold = reinterpret_cast<const Sector *>(arguments.buckets.cold)[sector];
        unrolled<SECTOR_BIT_WORDS>([&](int i) { marks.words[i] ^= cold.words[i]; });
        marks_of(arguments, sector) = marks;
    }
    u32 count = 0;
    unrolled<SECTOR_BIT_WORDS>([&](int i) { count += __popc(marks.words[i]); });
    return count;
}

PP_DEVICE void report_marks(const Arguments &arguments, u64 marks)
{
    arguments.state->overflowed |= marks > arguments.max_groups;
    report_groups(arguments, arguments.state->overflowed ? ~u64(0) : marks);
}

// Each block scans a span, and the last one then scans the spans' totals.
__global__ void __launch_bounds__(THREADS) rank(const __grid_constant__ Arguments arguments)
{
    __shared__ u32 sums[WARP];
    __shared__ u64 span_sums[WARP];
    begin_kernel();
    pp_group_state &state = *arguments.state;
    const u64 begin = u64(blockIdx.x) << arguments.span_bits;
    const u64 end = min(begin + (1u << arguments.span_bits), sectors_of(arguments));
    u32 in_span = 0;
    for (u64 first = begin; first < end; first += THREADS) {
        const u64 sector = first + threadIdx.x;
        const u32 own = sector < end ? count_marks(arguments, sector) : 0;
        const auto [earlier, total] = block_sums(own, sums);
        if (sector < end)
            arguments.sector_numbers[sector] = 2 * (in_span + earlier) + (own > 0);
        in_span += total;
        __syncthreads();
    }
    if (gridDim.x == 1) {
        if (threadIdx.x == 0)
            report_marks(arguments, in_span);
        return;
    }

    if (threadIdx.x == 0)
        state.span_numbers[blockIdx.x] = in_span;
    if (!is_last_block(state.ranked_blocks))
        return;
    const u64 own = __ldcg(state.span_numbers + threadIdx.x);
    const u64 earlier = block_exclusive_sum(own, span_sums);
    state.span_numbers[threadIdx.x] = earlier;
    if (threadIdx.x == THREADS - 1)
        report_marks(arguments, earlier + own);
}

// Warps are dealt out to the blocks in turn, so that the scattered accesses of a small table are
// spread over many multiprocessors.
__global__ void __launch_bounds__(THREADS)
    write_entries(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    if (arguments.state->overflowed)
        return;
    for (u64 index = (warp() * gridDim.x + blockIdx.x) * WARP + lane();
         index < arguments.table.slots + arguments.dictionary.most_hot; index += grid_threads()) {
        u64 *entry = pp_entry_at(&arguments.table, index);
        if (!entry[PP_ENTRY_FIRST])
            continue;
        const u64 number = marks_before(arguments, ~entry[PP_ENTRY_FIRST]);
        pp_write_group(&arguments.data, entry, number);
        entry[PP_ENTRY_NUMBER] = number;
    }
}

// Rows that have entries hold those entries' indices so far. Partitioned rows have got the numbers
// of their groups if they are firsts, and the rest will.
__global__ void __launch_bounds__(THREADS)
    write_inverse(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    if (arguments.state->overflowed)
        return;
    const pp_group_data &data = arguments.data;
    const u64 count = resolve(arguments.count);
    for (u64 begin = grid_thread() / WARP * (DEPTH * WARP); begin < count;
         begin += grid_threads() * DEPTH) {
        u32 mask = strip_mask(begin, count, DEPTH);
        if (arguments.state->cold_rows)
            mask &= ~lane_bits<DEPTH>(arguments.buckets.cold + begin / WARP, DEPTH);
        u64 items[DEPTH];
        load_items(items, data.inverse_out, data.index_bytes, mask, InStrip{begin});
        for_rows<DEPTH>(mask, [&](int i) {
            items[i] = pp_entry_at(&arguments.table, items[i])[PP_ENTRY_NUMBER];
        });
        for_rows<DEPTH>(mask, [&](int i) {
            pp_set_index(data.inverse_out, data.index_bytes, begin + i * WARP + lane(), items[i]);
        });
    }
}

} // namespace pp::group

const void *pp_group_number_kernel(pp_group_step step)
{
    using namespace pp::group;
    switch (step) {
    case PP_GROUP_IN_ONE_BLOCK:
        return pp::address_of(in_one_block);
    case PP_GROUP_RANK:
        return pp::address_of(rank);
    case PP_GROUP_WRITE_FIRSTS:
        return pp::address_of(write_firsts);
    case PP_GROUP_WRITE_ENTRIES:
        return pp::address_of(write_entries);
    case PP_GROUP_WRITE_INVERSE:
        return pp::address_of(write_inverse);
    default:
        return nullptr;
    }
}
