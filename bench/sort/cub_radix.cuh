// cub::DeviceRadixSort, ascending. Its instances compile slowly, so all rows share those of one
// file.
#ifndef BENCH_CUB_RADIX_CUH
#define BENCH_CUB_RADIX_CUH

#include "bench/harness/items.cuh"
#include "bench/sort/job.cuh"

#include <cub/version.cuh>

#define BENCH_CUB_SORTS_U128 (CUB_VERSION >= 200200)

namespace bench
{

struct BitRange {
    unsigned begin;
    unsigned end;
};

template <class Key>
constexpr BitRange all_bits = {0, 8 * sizeof(Key)};

// The work that these return owns its workspace.
template <class Key>
Work cub_sort_keys(const Device &device, Key *out, const Key *in, size_t count,
                   BitRange bits = all_bits<Key>);

template <class Key, class Value>
Work cub_sort_pairs(const Device &device, Key *keys_out, Value *values_out, const Key *keys_in,
                    const Value *values_in, size_t count, BitRange bits = all_bits<Key>);

// One sort for each row, all with one workspace.
Work cub_sort_each_row(const Device &device, const Job &job);

template <class Key>
Work cub_sort(const Device &device, const Items<Key> &out, const Items<Key> &in,
              BitRange bits = all_bits<Key>)
{
    if (in.values() == nullptr)
        return cub_sort_keys(device, out.keys(), in.keys(), in.count(), bits);
    return cub_sort_pairs(device, out.keys(), out.values(), in.keys(), in.values(), in.count(),
                          bits);
}

} // namespace bench

#endif
