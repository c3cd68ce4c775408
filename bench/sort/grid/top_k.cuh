// The shapes of the top-k grids, and their peers. Each peer gives the k greatest keys of each row,
// BF16 or F32, with their positions as the values, and breaks ties as it likes.
#ifndef BENCH_SORT_GRID_TOP_K_CUH
#define BENCH_SORT_GRID_TOP_K_CUH

#include "bench/sort/grid/common.cuh"

namespace bench
{

// CUB is compiled for each combination, as it is fastest when it knows the length and k.
constexpr size_t vocabulary_ks[] = {1, 50, 1024, 2048, 4096};
constexpr size_t short_lengths[] = {64, 256, 4096};
constexpr size_t short_k = 8;

// Unsorted: those of DeviceBatchedTopK and DeviceTopK that take the job. Throws Skip for none.
std::vector<NamedWork> cub_top_k_peers(const Device &device, const Job &job, size_t k);

// Sorted and deterministic. Throws Skip for a job that it does not take.
NamedWork flashinfer_top_k(const Device &device, const Job &job, size_t k);

} // namespace bench

#endif
