// The instances of cub::DeviceRadixSort.
#include "bench/sort/cub_radix.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cuda_bf16.h>

namespace bench
{
namespace
{

template <class Key>
Work sort_each_row(const Device &device, const Job &job)
{
    return CubCall([job, stream = device.stream()](void *workspace, size_t &bytes) {
        const int length = static_cast<int>(job.length), end = all_bits<Key>.end;
        cudaError_t error = cudaSuccess;
        for (size_t at = 0; at < job.count() && error == cudaSuccess; at += job.length) {
            const Key *in = static_cast<const Key *>(job.keys_in) + at;
            Key *out = static_cast<Key *>(job.keys_out) + at;
            if (job.values_out == nullptr)
                error = cub::DeviceRadixSort::SortKeys(workspace, bytes, in, out, length, 0, end,
                                                       stream);
            else
                error =
                    cub::DeviceRadixSort::SortPairs(workspace, bytes, in, out, job.values_in + at,
                                                    job.values_out + at, length, 0, end, stream);
        }
        return error;
    });
}

} // namespace

Work cub_sort_each_row(const Device &device, const Job &job)
{
    switch (job.type) {
    case PARPRIM_BF16:
        return sort_each_row<__nv_bfloat16>(device, job);
    case PARPRIM_F32:
        return sort_each_row<float>(device, job);
    case PARPRIM_F64:
        return sort_each_row<double>(device, job);
    case PARPRIM_U32:
        return sort_each_row<uint32_t>(device, job);
    default:
        return sort_each_row<uint64_t>(device, job);
    }
}

template <class Key>
Work cub_sort_keys(const Device &device, Key *out, const Key *in, size_t count, BitRange bits)
{
    return CubCall([=, stream = device.stream()](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(workspace, bytes, in, out, static_cast<int>(count),
                                              bits.begin, bits.end, stream);
    });
}

template <class Key, class Value>
Work cub_sort_pairs(const Device &device, Key *keys_out, Value *values_out, const Key *keys_in,
                    const Value *values_in, size_t count, BitRange bits)
{
    return CubCall([=, stream = device.stream()](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys_in, keys_out, values_in,
                                               values_out, static_cast<int>(count), bits.begin,
                                               bits.end, stream);
    });
}

#define SORT_KEYS(Key)                                                                             \
    template Work cub_sort_keys(const Device &, Key *, const Key *, size_t, BitRange)
#define SORT_PAIRS(Key, Value)                                                                     \
    template Work cub_sort_pairs(const Device &, Key *, Value *, const Key *, const Value *,       \
                                 size_t, BitRange)

SORT_KEYS(uint32_t);
SORT_KEYS(uint64_t);
SORT_KEYS(float);
SORT_KEYS(double);
#if BENCH_CUB_SORTS_U128
SORT_KEYS(__uint128_t);
#endif
SORT_PAIRS(uint32_t, uint32_t);
SORT_PAIRS(uint64_t, uint32_t);
SORT_PAIRS(float, uint32_t);
SORT_PAIRS(double, uint32_t);
SORT_PAIRS(uint32_t, uint4);

} // namespace bench
