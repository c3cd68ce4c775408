// The grids' instances of CUB's top-k: DeviceTopK from version 3.2, and DeviceBatchedTopK from 3.6.
// An older GPU is to be refused at run time, so that one program can hold code for all.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT
#include "bench/sort/grid/top_k.cuh"

#define BENCH_CUB_HAS_TOP_K (CUB_VERSION >= 300200)
#define BENCH_CUB_HAS_BATCHED_TOP_K (CUB_VERSION >= 300600)

#if BENCH_CUB_HAS_TOP_K
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#include <cuda_bf16.h>
#endif
#if BENCH_CUB_HAS_BATCHED_TOP_K
#include <cub/device/device_batched_topk.cuh>
#endif

namespace bench
{
namespace
{

using Peers = std::vector<NamedWork>;

#if BENCH_CUB_HAS_BATCHED_TOP_K
template <class T>
auto rows_of(T *items, size_t pitch)
{
    return cuda::make_strided_iterator(cuda::make_counting_iterator(items),
                                       static_cast<ptrdiff_t>(pitch));
}

// Only a real call tells.
template <class Call>
bool is_supported(Call call)
{
    size_t bytes = 0;
    check(call(nullptr, bytes));
    const Buffer<char> workspace(bytes + 1);
    return call(workspace.data(), bytes) != cudaErrorNotSupported;
}

// Adds nothing if the job has another shape, or needs thread-block clusters that the GPU lacks.
template <class Key, int length, int k>
void add_batched(Peers &peers, const Device &device, const Job &job, size_t job_k)
{
    if (job.length != length || job_k != k)
        return;
    namespace execution = cuda::execution;
    const cuda::std::execution::env options{
        cuda::stream_ref{device.stream()},
        execution::require(execution::determinism::not_guaranteed,
                           execution::tie_break::unspecified,
                           execution::output_ordering::unsorted)};
    const auto call = [=](void *workspace, size_t &bytes) {
        return cub::DeviceBatchedTopK::MaxPairs(
            workspace, bytes, rows_of(static_cast<const Key *>(job.keys_in), length),
            rows_of(static_cast<Key *>(job.keys_out), k),
            cuda::make_constant_iterator(cuda::make_counting_iterator(uint32_t{0})),
            rows_of(job.values_out, k), cuda::args::constant<length>{}, cuda::args::constant<k>{},
            static_cast<int>(job.rows), options);
    };
    if (is_supported(call))
        peers.push_back({cub_name("DeviceBatchedTopK"), CubCall(call)});
}

template <class Key, size_t... ks, size_t... lengths>
void add_any_batched(Peers &peers, const Device &device, const Job &job, size_t k,
                     std::index_sequence<ks...>, std::index_sequence<lengths...>)
{
    static_assert(std::size(vocabularies) == 2);
    (add_batched<Key, vocabularies[0], vocabulary_ks[ks]>(peers, device, job, k), ...);
    (add_batched<Key, vocabularies[1], vocabulary_ks[ks]>(peers, device, job, k), ...);
    (add_batched<Key, short_lengths[lengths], short_k>(peers, device, job, k), ...);
}
#endif

#if BENCH_CUB_HAS_TOP_K
template <class Key>
Work one_row(const Device &device, const Job &job, size_t k)
{
    namespace execution = cuda::execution;
    const cuda::std::execution::env options{
        cuda::stream_ref{device.stream()},
        execution::require(execution::determinism::not_guaranteed,
                           execution::output_ordering::unsorted)};
    return CubCall([=](void *workspace, size_t &bytes) {
        return cub::DeviceTopK::MaxPairs(
            workspace, bytes, static_cast<const Key *>(job.keys_in),
            static_cast<Key *>(job.keys_out), cuda::make_counting_iterator(uint32_t{0}),
            job.values_out, static_cast<int>(job.length), static_cast<int>(k), options);
    });
}

template <class Key>
Peers peers_for(const Device &device, const Job &job, size_t k)
{
    Peers peers;
#if BENCH_CUB_HAS_BATCHED_TOP_K
    add_any_batched<Key>(peers, device, job, k,
                         std::make_index_sequence<std::size(vocabulary_ks)>{},
                         std::make_index_sequence<std::size(short_lengths)>{});
#endif
    if (job.rows == 1)
        peers.push_back({cub_name("DeviceTopK"), one_row<Key>(device, job, k)});
    return peers;
}
#endif

} // namespace

Peers cub_top_k_peers([[maybe_unused]] const Device &device, [[maybe_unused]] const Job &job,
                      [[maybe_unused]] size_t k)
{
#if BENCH_CUB_HAS_TOP_K
    Peers peers = job.type == PARPRIM_BF16 ? peers_for<__nv_bfloat16>(device, job, k)
                                           : peers_for<float>(device, job, k);
    if (!peers.empty())
        return peers;
#endif
    throw Skip(cub_name(BENCH_CUB_HAS_BATCHED_TOP_K ? "has no such top-k on this GPU"
                                                    : "has no such top-k; configure --with-cub"));
}

} // namespace bench
