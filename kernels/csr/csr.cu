// A CSR matrix times a vector. Moves each entry, column, offset and result once, and gathers an
// item of x for each entry.
#include "kernels/common/dispatch.cuh"
#include "kernels/common/prefetch.cuh"
#include "kernels/csr/sums.cuh"

namespace pp::csr
{

constexpr u32 THREADS = PP_CSR_THREADS;

// A tile is loaded from a multiple of 32 entries on, so that warps read whole cache lines.
constexpr u32 SLOTS = PP_CSR_TILE_STEPS + WARP;
constexpr int ITEMS = SLOTS / THREADS;
static_assert(ITEMS * THREADS == SLOTS);

// Keeps rows whose length is a power of two out of each other's banks.
PP_DEVICE u32 padded(u32 slot)
{
    return slot + slot / WARP;
}

__global__ void __launch_bounds__(PP_CSR_SPLIT_THREADS) split(const pp_csr_product product)
{
    if (grid_thread() <= product.tiles)
        product.first_rows[grid_thread()] = pp_csr_rows_before(&product, grid_thread());
}

// A thread's share of a tile, striped over the block.
template <class T, class Index>
struct Entries {
    T values[ITEMS];
    Index columns[ITEMS];
    int left; // slots from this thread's first to the end

    // Streaming loads leave the caches to x.
    PP_DEVICE Entries(const pp_csr_product &product, u64 first, u32 slots)
        : left(int(slots) - int(threadIdx.x))
    {
        const Index *column = static_cast<const Index *>(product.columns) + first + threadIdx.x;
        const T *value = static_cast<const T *>(product.entries) + first + threadIdx.x;
        unrolled<ITEMS>([&](int i) { columns[i] = has(i) ? __ldcs(column + i * THREADS) : 0; });
        unrolled<ITEMS>([&](int i) { values[i] = has(i) ? __ldcs(value + i * THREADS) : 0; });
    }

    PP_DEVICE bool has(int item) const
    {
        return item * int(THREADS) < left;
    }

    PP_DEVICE void store_terms(T *terms, const pp_csr_product &product) const
    {
        const T *x = static_cast<const T *>(product.x);
        T factors[ITEMS];
        unrolled<ITEMS>([&](int i) {
            factors[i] = has(i) && columns[i] < product.x_count ? __ldg(x + columns[i]) : 0;
        });
        unrolled<ITEMS>([&](int i) {
            terms[padded(threadIdx.x) + i * padded(THREADS)] = values[i] * factors[i];
        });
    }
};

// The slots at which the tile's rows start, the open one included, and then the end of that.
template <class Index>
PP_DEVICE void store_starts(u16 *starts, const pp_csr_product &product, const pp_csr_tile &tile,
                            u32 first_slot)
{
    const Index *offsets = static_cast<const Index *>(product.offsets) + tile.first_row;
#pragma unroll 1
    for (u32 row = threadIdx.x; row <= tile.ended_rows + 1; row += PP_CSR_OFFSET_LOADS * THREADS) {
        Index loaded[PP_CSR_OFFSET_LOADS];
        unrolled<PP_CSR_OFFSET_LOADS>([&](int i) {
            const u32 at = row + i * THREADS;
            loaded[i] = at <= tile.ended_rows ? __ldcs(offsets + at) : ~Index(0);
        });
        unrolled<PP_CSR_OFFSET_LOADS>([&](int i) {
            if (row + i * THREADS <= tile.ended_rows + 1)
                starts[row + i * THREADS] = u16(first_slot + pp_csr_place(&tile, loaded[i]));
        });
    }
}

template <class T, class Index>
__global__ void __launch_bounds__(THREADS) multiply(const pp_csr_product product)
{
    __shared__ T terms[SLOTS + SLOTS / WARP];
    __shared__ u16 starts[PP_CSR_TILE_STEPS + 2];
    __shared__ LongRuns waiting;

    const pp_csr_tile tile = pp_csr_tile_at(&product, blockIdx.x);
    const u32 first_slot = tile.first_entry % WARP;
    T *y = static_cast<T *>(product.y) + tile.first_row;
    if (threadIdx.x == 0)
        waiting.count = 0;
    if (product.accumulate)
        prefetch(y, tile.ended_rows);

    const Entries<T, Index> entries(product, tile.first_entry - first_slot,
                                    first_slot + tile.entries);
    store_starts<Index>(starts, product, tile, first_slot);
    entries.store_terms(terms, product);
    __syncthreads();

    sum_runs<4>(
        waiting, tile.ended_rows + 1,
        [&](u32 row) {
            return Run{starts[row], starts[row + 1]};
        },
        [&](u32 slot) { return terms[padded(slot)]; },
        [&](u32 row, T sum) {
            if (row == tile.ended_rows)
                static_cast<T *>(product.carries)[blockIdx.x] = sum;
            else
                y[row] = product.accumulate ? y[row] + sum : sum;
        });
}

// Adds to each row what the tiles before its last one found.
template <class T>
__global__ void __launch_bounds__(THREADS) join(const pp_csr_product product)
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

    sum_runs<16>(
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
            address_of(join<T>)};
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
