// The instances of cub::DeviceRadixSort.
#include "bench/sort/cub_radix.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace bench
{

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
