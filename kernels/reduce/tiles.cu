// Reduce and arg-reduce. Each item is read once, and each tile of 64 KiB writes one total.
#include "kernels/block/formats.cuh"
#include "kernels/block/indices.cuh"

namespace pp::reduce
{

// Puts the totals of a tile's columns in `columns`, and returns their number. An exact operator
// needs only one for each thread.
//
// Rows start at an aligned address, up to a group before the items. That rotates the columns, which
// changes none of the pairs that folding them in halves makes.
template <class Op, class Read, class Bits>
PP_DEVICE u32 total_columns(typename Op::Sum *columns, Read read, const Bits *items, int count)
{
    constexpr int ITEMS = Group<Bits>::ITEMS, OWN = Op::EXACT ? 1 : ITEMS;
    constexpr int ROW = ITEMS * PP_REDUCE_THREADS;
    constexpr int LOADS = sizeof(Bits) < 4 ? PP_REDUCE_NARROW_LOADS : PP_REDUCE_LOADS;
    typename Op::Sum own[OWN];
    unrolled<OWN>([&](int i) { own[i] = Op::neutral(); });
    const auto add = [&](int i, Code<Bits> bits) { own[i % OWN] = Op()(own[i % OWN], read(bits)); };

    const int head = int(reinterpret_cast<uintptr_t>(items) / sizeof(Bits) % ITEMS);
#pragma unroll 1
    for (int first = int(threadIdx.x) * ITEMS - head; first < count;) {
        if (first >= 0 && first + (LOADS - 1) * ROW + ITEMS <= count) {
            Group<Bits> groups[LOADS];
            unrolled<LOADS>(
                [&](int row) { groups[row] = load_aligned_group(items + first + row * ROW); });
            unrolled<LOADS * ITEMS>([&](int i) { add(i, groups[i / ITEMS].get(i % ITEMS)); });
            first += LOADS * ROW;
        } else {
#pragma unroll(Op::EXACT ? 2 : ITEMS)
            for (int i = 0; i < ITEMS; i++)
                if (u32(first + i) < u32(count))
                    add(i, items[first + i]);
            first += ROW;
        }
    }
    unrolled<OWN>([&](int i) { columns[threadIdx.x * OWN + i] = own[i]; });
    return OWN * PP_REDUCE_THREADS;
}

// Every thread returns the result. `values` is free again after the next barrier.
template <class T, class Combine>
PP_DEVICE T fold_in_halves(T *values, u32 count, Combine combine)
{
    __syncthreads();
#pragma unroll 1
    for (u32 half = count / 2; half > 0; half /= 2) {
#pragma unroll 1
        for (u32 i = threadIdx.x; i < half; i += blockDim.x)
            values[i] = combine(values[i], values[i + half]);
        __syncthreads();
    }
    return values[0];
}

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS, PP_REDUCE_BLOCKS_PER_SM)
    reduce_tiles(const pp_reduce_tiles_arguments arguments)
{
    using Sum = typename Op::Sum;
    __shared__ Sum columns[PP_REDUCE_THREADS * (Op::EXACT ? 1 : Group<u16>::ITEMS)];

    const bool alone = gridDim.x == 1;
    const u64 first = u64(blockIdx.x) * arguments.tile_items;
    const u64 count =
        (resolve(arguments.count) + (1u << arguments.count_shift) - 1) >> arguments.count_shift;
    if (!alone && first >= count)
        return;
    const int length = int(alone ? count : min(count - first, u64(arguments.tile_items)));

    u32 width = 0;
    with_reader<Op>(arguments.in, [&](auto read, auto items) {
        width = total_columns<Op>(columns, read, items + first, length);
    });
    Sum total = fold_in_halves(columns, width, Op());
    if (threadIdx.x > 0)
        return;
    if (arguments.initial.items)
        with_reader<Op>(arguments.initial,
                        [&](auto read, auto items) { total = Op()(read(*items), total); });
    else if (count == 0)
        total = total_of_nothing<Op>(arguments.out.format);
    store_total<Op>(arguments.out, blockIdx.x, total);
}

template <class Word>
struct Candidate {
    Word code;
    u32 index;
};

// The lowest index below `count` of the greatest code_at(index). Codes above `ceiling` tie with it.
template <class Word, class CodeAt>
PP_DEVICE u32 first_greatest(Candidate<Word> *candidates, u32 count, Word ceiling, CodeAt code_at)
{
    Candidate<Word> best = {0, threadIdx.x}; // past `count`, it loses even a tie
#pragma unroll 4
    for (u32 i = threadIdx.x; i < count; i += PP_REDUCE_LOCATE_THREADS) {
        const Word code = min(code_at(i), ceiling);
        if (code > best.code)
            best = {code, i};
    }
    __syncthreads();
    candidates[threadIdx.x] = best;
    const auto better = [](Candidate<Word> a, Candidate<Word> b) {
        return a.code > b.code || (a.code == b.code && a.index < b.index) ? a : b;
    };
    return fold_in_halves(candidates, PP_REDUCE_LOCATE_THREADS, better).index;
}

template <class Word>
__global__ void __launch_bounds__(PP_REDUCE_LOCATE_THREADS)
    locate_extreme(const pp_reduce_locate_arguments arguments)
{
    using Op = IntegerOperator<Word, PP_OP_GREATEST>;
    __shared__ Candidate<Word> candidates[PP_REDUCE_LOCATE_THREADS];

    const Word infinity = Word(arguments.in.format.order.infinity);
    const Word ceiling = infinity ? 2 * infinity + 2 : ~Word(0); // the least code of a NaN
    const u64 count = resolve(arguments.count);
    const u32 tiles = u32((count + arguments.tile_items - 1) / arguments.tile_items);
    const Word *totals = static_cast<const Word *>(arguments.tile_totals);
    u64 index = 0;
    if (tiles > 1)
        index = u64(arguments.tile_items) *
                first_greatest(candidates, tiles, ceiling, [&](u32 i) { return totals[i]; });

    const u32 length = u32(min(count - index, u64(arguments.tile_items)));
    const bool writes_value = threadIdx.x == 0 && arguments.value_out.items;
    with_reader<Op>(arguments.in, [&](auto read, auto items) {
        index += first_greatest(candidates, length, ceiling,
                                [&](u32 i) { return read(items[index + i]); });
        if (writes_value && count > 0)
            store_bits(arguments.value_out, 0, Word(items[index]));
    });
    if (writes_value && count == 0)
        store_total<Op>(arguments.value_out, 0, total_of_nothing<Op>(arguments.in.format));
    if (threadIdx.x == 0 && arguments.index_out)
        store_index(arguments.index_out, arguments.index_bytes, 0, count ? index : ~u64(0));
}

} // namespace pp::reduce

const void *pp_reduce_tiles_kernel(pp_reduce_instance instance)
{
    using namespace pp::reduce;
    return kernel_of(instance, [](auto op) { return pp::address_of(reduce_tiles<decltype(op)>); });
}

const void *pp_reduce_locate_kernel(pp_reduce_instance instance)
{
    using namespace pp;
    return instance.total_bytes == 8 ? address_of(reduce::locate_extreme<u64>)
                                     : address_of(reduce::locate_extreme<u32>);
}
