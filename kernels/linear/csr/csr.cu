// Merge-based SpMV (Merrill and Garland, "Merge-based Parallel Sparse Matrix-Vector
// Multiplication", 2016). Ours uses the merge path only to cut tiles. Within one, a thread or a
// warp sums each row, in a fixed order that the CPU repeats. Moves each entry, column, offset and
// result once, and gathers an item of x for each entry.
#include "kernels/block/occupancy.cuh"
#include "kernels/block/prefetch.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/linear/csr/faults.h"
#include "kernels/linear/csr/sums.cuh"

namespace pp::csr
{

constexpr u32 THREADS = PP_CSR_THREADS;

// A tile is loaded from a multiple of 32 entries on, so that warps read whole cache lines.
constexpr u32 SLOTS = PP_CSR_TILE_STEPS + WARP;
constexpr int ITEMS = SLOTS / THREADS;
static_assert(ITEMS * THREADS == SLOTS);

// Padding that avoids bank conflicts between rows whose length is a power of two.
PP_DEVICE u32 padded(u32 slot)
{
    return slot + slot / WARP;
}

__global__ void __launch_bounds__(PP_CSR_SPLIT_THREADS) split(const pp_csr_product product)
{
    if (grid_thread() <= product.tiles)
        product.first_rows[grid_thread()] = pp_csr_rows_before(&product, grid_thread());
    if (grid_thread() == 0)
        pp_csr_check_ends(&product);
}

// array + first, pinned in a register, so that each address derived from it takes one instruction.
template <class T>
PP_DEVICE const T *from_item(const void *array, u64 first)
{
    u64 address = reinterpret_cast<u64>(array) + first * sizeof(T);
    forget_derived(address);
    return reinterpret_cast<const T *>(address);
}

// Slots past the end repeat the last one, which takes fewer instructions than skipping them.
// Streaming loads leave the caches to x. Returns whether a column was out of range.
template <class T, class Index>
PP_DEVICE bool store_terms(T *terms, const pp_csr_product &product, u64 first, u32 slots)
{
    const Index *all_columns = from_item<Index>(product.columns, first);
    const T *entries = from_item<T>(product.entries, first);
    const T *x = static_cast<const T *>(product.x);
    const Index last_column = Index(min(u64(product.x_count) - 1, u64(~Index(0))));
    const auto slot = [&](int item) { return min(threadIdx.x + item * THREADS, slots - 1); };

    Index columns[ITEMS];
    T values[ITEMS], factors[ITEMS];
    unrolled<ITEMS>([&](int i) { columns[i] = __ldcs(all_columns + slot(i)); });
    unrolled<ITEMS>([&](int i) { values[i] = __ldcs(entries + slot(i)); });
    Index greatest = 0;
    unrolled<ITEMS>([&](int i) { greatest = max(greatest, columns[i]); });
    const bool out_of_range = greatest > last_column;
    if (__any_sync(ALL_LANES, out_of_range)) // a branch, so that right columns skip the clamps
        unrolled<ITEMS>([&](int i) { columns[i] = min(columns[i], last_column); });
    unrolled<ITEMS>([&](int i) { factors[i] = __ldg(x + columns[i]); });
    unrolled<ITEMS>(
        [&](int i) { terms[padded(threadIdx.x) + i * padded(THREADS)] = values[i] * factors[i]; });
    return out_of_range;
}

// Some of a tile's offsets, striped over the block from `row` on.
template <class Index>
struct Offsets {
    static constexpr u32 ROWS = PP_CSR_OFFSET_LOADS * THREADS;
    static_assert(SLOTS % ROWS == 0);
    const pp_csr_tile &tile;
    u32 row;
    Index loaded[PP_CSR_OFFSET_LOADS];

    PP_DEVICE Offsets(const pp_csr_product &product, const pp_csr_tile &tile, u32 first_row)
        : tile(tile), row(first_row + threadIdx.x)
    {
        const Index *offsets = static_cast<const Index *>(product.offsets) + tile.first_row;
        unrolled<PP_CSR_OFFSET_LOADS>(
            [&](int i) { loaded[i] = __ldg(offsets + min(row + i * THREADS, tile.ended_rows)); });
    }

    // Stores the slot at which each row starts; rows after the tile's last start at its end. Slots
    // are clamped to the tile, which could hide a descending offset, so this returns whether any
    // row starts outside it. In a valid matrix only the first does, and only before the tile.
    PP_DEVICE bool store_starts(u16 *starts, u32 first_slot) const
    {
        const Index first = Index(tile.first_entry);
        bool strays = false;
        unrolled<PP_CSR_OFFSET_LOADS>([&](int i) {
            const u32 at = row + i * THREADS;
            const Index raised = max(loaded[i], first);
            const u32 place = u32(min(raised - first, Index(tile.entries)));
            starts[at] = u16(first_slot + (at <= tile.ended_rows ? place : tile.entries));
            strays |= (min(at, tile.ended_rows) ? loaded[i] : raised) - first > tile.entries;
        });
        return strays;
    }
};

template <class T, class Index>
__global__ void
__launch_bounds__(THREADS, blocks_that_fit(THREADS, PP_CSR_MIN_BLOCKS(sizeof(T) + sizeof(Index))))
    multiply(const pp_csr_product product)
{
    __shared__ T terms[SLOTS + SLOTS / WARP];
    __shared__ u16 starts[SLOTS];
    __shared__ LongRuns waiting;

    const pp_csr_tile tile = pp_csr_tile_at(&product, blockIdx.x);
    const u32 first_slot = tile.first_entry % WARP;
    T *y = static_cast<T *>(product.y) + tile.first_row;
    if (threadIdx.x == 0)
        waiting.count = 0;
    if (product.accumulate)
        prefetch(y, tile.ended_rows);

    bool suspect = pp_csr_skips_rows(&product, blockIdx.x, &tile);
    u32 row = 0;
    if (tile.entries > 0) {
        const Offsets<Index> in_flight(product, tile, row);
        suspect |= store_terms<T, Index>(terms, product, tile.first_entry - first_slot,
                                         first_slot + tile.entries);
        suspect |= in_flight.store_starts(starts, first_slot);
        row += Offsets<Index>::ROWS;
    }
#pragma unroll 1
    for (; row <= tile.ended_rows + 1; row += Offsets<Index>::ROWS)
        suspect |= Offsets<Index>(product, tile, row).store_starts(starts, first_slot);
    __syncthreads();

    sum_runs<PP_CSR_TERM_LOADS>(
        waiting, tile.ended_rows + 1,
        [&](u32 row) {
            const Run run = {starts[row], starts[row + 1]};
            suspect |= run.begin > run.end;
            return run;
        },
        [&](u32 slot) { return terms[padded(slot)]; },
        [&](u32 row, T sum) {
            if (row == tile.ended_rows)
                static_cast<T *>(product.carries)[blockIdx.x] = sum;
            else
                y[row] = product.accumulate ? y[row] + sum : sum;
        });
    if (__any_sync(ALL_LANES, suspect))
        pp_csr_check_tile(&product, blockIdx.x, lane(), WARP);
}

// The fix-up: adds to each row that spans tiles the carry-outs of the tiles before its last.
template <class T>
__global__ void __launch_bounds__(THREADS) fix_up(const pp_csr_product product)
{
    __shared__ u32 first_carries[THREADS];
    __shared__ LongRuns waiting;

    const u32 first_tile = blockIdx.x * THREADS;
    const u32 tiles = min(u32(product.tiles) - first_tile, u32(THREADS));
    if (threadIdx.x == 0)
        waiting.count = 0;
    if (threadIdx.x < tiles)
        first_carries[threadIdx.x] = u32(pp_csr_first_carry(&product, first_tile + threadIdx.x));
    __syncthreads();

    sum_runs<PP_CSR_CARRY_LOADS>(
        waiting, tiles,
        [&](u32 i) {
            return Run{first_carries[i], first_tile + i};
        },
        [&](u32 tile) { return static_cast<const T *>(product.carries)[tile]; },
        [&](u32 i, T sum) {
            if (first_carries[i] < first_tile + i)
                static_cast<T *>(product.y)[product.first_rows[first_tile + i]] += sum;
        });
}

template <class T>
pp_csr_kernels kernels_for(unsigned index_bytes)
{
    return {address_of(split),
            index_bytes == 8 ? address_of(multiply<T, u64>) : address_of(multiply<T, u32>),
            address_of(fix_up<T>)};
}

} // namespace pp::csr

pp_csr_kernels pp_csr_kernels_for(unsigned item_bytes, bool is_float, unsigned index_bytes)
{
    using namespace pp;
    if (item_bytes == 8)
        return is_float ? csr::kernels_for<double>(index_bytes)
                        : csr::kernels_for<u64>(index_bytes);
    return is_float ? csr::kernels_for<float>(index_bytes) : csr::kernels_for<u32>(index_bytes);
}
