// A whole group-by in one block, for calls so short that launches would take most of their time.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/group/firsts.cuh"
#include "kernels/group/totals.cuh"

namespace pp::group
{

struct OneBlock {
    static constexpr u32 VACANT = ~0u;

    const Arguments &arguments;
    const pp_group_data &data = arguments.data;
    const u32 count = u32(resolve(arguments.count));
    const u32 begin = uniform_warp() * arguments.strip_depth * WARP;
    const u32 mask = strip_mask(begin, count, arguments.strip_depth);

    // Shared memory, until the totals take it over: each row's word, and then a hash table with
    // linear probing. A slot has its group's first row, and later its number.
    u64 *const words = dynamic_shared<u64>();
    u32 *const table = reinterpret_cast<u32 *>(words + count);
    const u32 slots = min(arguments.chip_words - 2 * count, 4 * count);

    PP_DEVICE u32 row(int i) const
    {
        return begin + i * WARP + lane();
    }

    PP_DEVICE u32 enter(u32 own) const
    {
        const u64 word = words[own];
        u32 slot = __umulhi(u32(word), slots), member;
        for (;; slot = slot + 1 < slots ? slot + 1 : 0) {
            if ((member = table[slot]) == VACANT)
                member = atomicCAS(table + slot, VACANT, own);
            if (member == VACANT || (words[member] == word &&
                                     (!data.keys.is_wide || pp_same_keys(&data.keys, own, member))))
                break;
        }
        if (member != VACANT && own < member)
            atomicMin(table + slot, own);
        return slot;
    }

    PP_DEVICE void find_slots(u32 (&found)[DEPTH]) const
    {
        u64 own_words[DEPTH];
        load_words(own_words, data.keys, mask, InStrip{begin});
#pragma unroll 1
        for (u32 c = 0; c < data.column_count && data.columns[c].in; c++)
            prefetch(static_cast<const u8 *>(data.columns[c].in),
                     count * data.columns[c].in_type.bytes);
        for (u32 slot = threadIdx.x; slot < slots; slot += THREADS)
            table[slot] = VACANT;
        for_rows<DEPTH>(mask, [&](int i) { words[row(i)] = own_words[i]; });
        __syncthreads();
        for_each_row((1u << arguments.strip_depth) - 1, [&](int i) {
            put(found, i, mask >> i & 1 ? enter(row(i)) : 0);
            __syncwarp();
        });
        __syncthreads();
    }

    // Replaces the rows' slots by their groups' numbers, and returns how many groups there are.
    PP_DEVICE u32 number_groups(u32 (&found)[DEPTH], FirstRows &firsts) const
    {
        __shared__ u32 sums[WARP];
        const u32 in_warp = firsts.find([&](int i) {
            return __ballot_sync(ALL_LANES, mask >> i & 1 && table[found[i]] == row(i));
        });
        const auto [earlier, groups] = block_sums(lane() == WARP - 1 ? in_warp : 0, sums);
        firsts.base = earlier;
        for_rows<DEPTH>(firsts.mask,
                        [&](int i) { table[found[i]] = u32(firsts.base) + firsts.places[i]; });
        __syncthreads();
        for_rows<DEPTH>(mask, [&](int i) { found[i] = table[found[i]]; });
        return groups;
    }

    // Few copies, as one thread folds them all while the others wait.
    PP_DEVICE void aggregate(const Column &column, const u32 (&numbers)[DEPTH], u32 groups) const
    {
        const Totals totals{column,
                            dynamic_shared<u32>(),
                            {groups, arguments.chip_words / column.planes, count / DEPTH}};
        u32 places[DEPTH];
        unrolled<DEPTH>([&](int i) {
            places[i] =
                mask >> i & 1 ? totals.copies.own_place(numbers[i]) : totals.copies.spare_place();
        });
        __syncthreads();
        clear_words(totals.planes, column.planes * totals.copies.places);
#pragma unroll 1
        for (int pass = column.monoid.rounds ? PP_FIND_SCALES : PP_ADD_TERMS; pass <= PP_ADD_TERMS;
             pass++) {
            u64 items[DEPTH];
            load_values(items, column.in, column.in_type.bytes, mask, begin);
            __syncthreads();
            if (mask)
                totals.take(pp_group_pass(pass), items, places);
        }
        __syncthreads();
#pragma unroll 1
        for (u32 number = threadIdx.x; number < groups; number += THREADS)
            totals.write(number, number);
    }
};

__global__ void __launch_bounds__(THREADS) in_one_block(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    const pp_group_data &data = arguments.data;
    const OneBlock block{arguments};
    u32 numbers[DEPTH] = {};
    FirstRows firsts = {block.begin, 0, 0, {}};
    block.find_slots(numbers);
    const u32 groups = block.number_groups(numbers, firsts);
    if (threadIdx.x == 0)
        report_groups(arguments, groups);
    if (groups > arguments.max_groups)
        return;
    firsts.write_keys_and_positions(data);
    if (data.inverse_out)
        for_rows<DEPTH>(block.mask, [&](int i) {
            pp_set_index(data.inverse_out, data.index_bytes, block.row(i), numbers[i]);
        });
#pragma unroll 1
    for (u32 c = 0; c < data.column_count; c++)
        block.aggregate(data.columns[c], numbers, groups);
}

} // namespace pp::group
