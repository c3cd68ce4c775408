// Reduce and arg-reduce in two passes (Harris, "Optimizing Parallel Reduction in CUDA", 2007). Each
// item is read once, and each tile of 64 KiB writes one total. Unlike CUB's, the tiles do not
// depend on the GPU, so neither do float results. An arg-reduce carries no indices: it searches the
// best tile again. Long rows go the same way, side by side.
#include "kernels/block/cub.cuh"
#include "kernels/reduce/rows.cuh"

namespace pp::reduce
{

// Folds each column of a tile, and calls take(this thread's columns). An exact operator needs only
// one.
//
// Rows start at an aligned address, up to a vector before the items. That rotates the columns,
// which changes none of the pairs that folding them in halves makes.
template <class Op, class Read, class Bits, class Take>
PP_DEVICE void fold_columns(Read read, const Bits *items, int count, Take take)
{
    constexpr int ITEMS = VECTOR_ITEMS<Bits>, OWN = Op::EXACT ? 1 : ITEMS;
    constexpr int ROW = ITEMS * PP_REDUCE_THREADS;
    constexpr int LOADS = sizeof(Bits) < 4 ? PP_REDUCE_NARROW_LOADS : PP_REDUCE_LOADS;
    typename Op::Sum own[OWN];
    unrolled<OWN>([&](int i) { own[i] = Op::neutral(); });
    const auto add = [&](int i, Code<Bits> bits) { own[i % OWN] = Op()(own[i % OWN], read(bits)); };

    const int head = int(reinterpret_cast<uintptr_t>(items) / sizeof(Bits) % ITEMS);
#pragma unroll 1
    for (int first = int(threadIdx.x) * ITEMS - head; first < count;) {
        if (first >= 0 && first + (LOADS - 1) * ROW + ITEMS <= count) {
            Vector<Bits> vectors[LOADS];
            unrolled<LOADS>([&](int row) {
                vectors[row] =
                    Vector<Bits>::template load<Caching::READ_ONLY>(items + first + row * ROW);
            });
            unrolled<LOADS * ITEMS>([&](int i) { add(i, vectors[i / ITEMS][i % ITEMS]); });
            first += LOADS * ROW;
        } else {
#pragma unroll(Op::EXACT ? int(PP_REDUCE_EDGE_UNROLL) : ITEMS)
            for (int i = 0; i < ITEMS; i++)
                if (u32(first + i) < u32(count))
                    add(i, items[first + i]);
            first += ROW;
        }
    }
    take(own);
}

// Thread 0 returns the tile's total.
template <class Op>
PP_DEVICE typename Op::Sum reduce_tile(const pp_typed_input &in, u64 first, int count)
{
    using Sum = typename Op::Sum;
    if constexpr (Op::EXACT) {
        using Reduce = BlockReduce<Sum, PP_REDUCE_THREADS>;
        __shared__ typename Reduce::TempStorage storage;
        Sum own = Op::neutral();
        with_reader<Op>(in, [&](auto read, auto items) {
            fold_columns<Op>(read, items + first, count, [&](Sum(&column)[1]) { own = column[0]; });
        });
        return Reduce(storage).Reduce(own, Op());
    } else {
        __shared__ Sum columns[PP_REDUCE_THREADS * VECTOR_ITEMS<u16>];
        u32 width = 0;
        with_reader<Op>(in, [&](auto read, auto items) {
            constexpr int OWN = VECTOR_ITEMS<typename decltype(read)::Bits>;
            width = OWN * PP_REDUCE_THREADS;
            fold_columns<Op>(read, items + first, count, [&](Sum(&own)[OWN]) {
                unrolled<OWN>([&](int i) { columns[threadIdx.x * OWN + i] = own[i]; });
            });
        });
        __syncthreads();
#pragma unroll 1
        for (u32 half = width / 2; half > 0; half /= 2) {
#pragma unroll 1
            for (u32 i = threadIdx.x; i < half; i += PP_REDUCE_THREADS)
                columns[i] = Op()(columns[i], columns[i + half]);
            __syncthreads();
        }
        return columns[0];
    }
}

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS, PP_REDUCE_BLOCKS_PER_SM)
    reduce_tiles(const pp_reduce_tiles_arguments arguments)
{
    const pp_reduce_rows &rows = arguments.rows;
    const bool alone = rows.tiles == 1;
    const u32 row = rows.rows == 1 ? 0 : blockIdx.x / rows.tiles;
    const u64 first = u64(blockIdx.x - row * rows.tiles) * rows.tile_items;
    const u64 count = length_of(rows);
    if (!alone && first >= count)
        return;
    const int length = int(alone ? count : min(count - first, u64(rows.tile_items)));

    typename Op::Sum total = reduce_tile<Op>(rows.in, row * rows.pitch + first, length);
    if (threadIdx.x > 0)
        return;
    if (arguments.initial.items)
        with_reader<Op>(arguments.initial,
                        [&](auto read, auto items) { total = Op()(read(*items), total); });
    else if (count == 0)
        total = total_of_nothing<Op>(arguments.out.format);
    store_total<Op>(arguments.out, blockIdx.x, total);
}

// Among this thread's indices below `count`, the lowest of the greatest code_at(index). Codes above
// `ceiling` tie with it.
template <class Word, class CodeAt>
PP_DEVICE Candidate<Word> best_of_thread(u32 count, Word ceiling, CodeAt code_at)
{
    Candidate<Word> best = {0, threadIdx.x}; // past `count`, it loses even a tie
#pragma unroll(PP_REDUCE_UNROLL)
    for (u32 i = threadIdx.x; i < count; i += PP_REDUCE_LOCATE_THREADS) {
        const Word code = min(code_at(i), ceiling);
        if (code > best.code)
            best = {code, i};
    }
    return best;
}

// All threads get the index of the best candidate. Contains barriers.
template <class Word>
PP_DEVICE u32 best_of_block(Candidate<Word> own)
{
    using Reduce = BlockReduce<Candidate<Word>, PP_REDUCE_LOCATE_THREADS>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ u32 index;
    own = Reduce(storage).Reduce(own, Better());
    if (threadIdx.x == 0)
        index = own.index;
    __syncthreads();
    return index;
}

template <class Word>
__global__ void __launch_bounds__(PP_REDUCE_LOCATE_THREADS)
    locate_extreme(const pp_reduce_locate_arguments arguments)
{
    using Op = IntegerOperator<Word, PP_OP_GREATEST>;
    const pp_reduce_rows &rows = arguments.rows;
    const Word ceiling = ceiling_of<Word>(rows.in.format);
    const u64 count = length_of(rows), first = blockIdx.x * rows.pitch;

    // Find the first tile with the best total.
    const u32 tiles = u32((count + rows.tile_items - 1) / rows.tile_items);
    const Word *totals = static_cast<const Word *>(arguments.tile_totals) + blockIdx.x * rows.tiles;
    u64 index = 0;
    if (tiles > 1)
        index = u64(rows.tile_items) *
                best_of_block(best_of_thread(tiles, ceiling, [&](u32 i) { return totals[i]; }));

    // Find the first best item in that tile.
    const u32 length = u32(min(count - index, u64(rows.tile_items)));
    Candidate<Word> own = {};
    with_reader<Op>(rows.in, [&](auto read, auto items) {
        own =
            best_of_thread(length, ceiling, [&](u32 i) { return read(items[first + index + i]); });
    });
    index += best_of_block(own);
    if (threadIdx.x == 0)
        write_extreme<Word>(arguments.value_out, arguments.index_out, arguments.index_bytes, rows,
                            blockIdx.x, count ? index : NO_INDEX);
}

} // namespace pp::reduce

const void *pp_reduce_tiles_kernel(pp_monoid monoid)
{
    using namespace pp::reduce;
    return pp::for_operator(monoid,
                            [](auto op) { return pp::address_of(reduce_tiles<decltype(op)>); });
}

const void *pp_reduce_locate_kernel(pp_monoid monoid)
{
    using namespace pp;
    return monoid.bytes == 8 ? address_of(reduce::locate_extreme<u64>)
                             : address_of(reduce::locate_extreme<u32>);
}
