// Key distributions, for every family that has keys.
#ifndef BENCH_KEYS_CUH
#define BENCH_KEYS_CUH

#include "bench/harness/device.cuh"

namespace bench
{

enum class Keys {
    uniform,
    float_normal, // the bits of floats as wide as the key: mean 0, deviation 1
    float_unit,   // likewise, uniform in [0, 1)
    and2,         // the AND of 2 uniform words
    and4,
    zipf, // exponent 1, as many ranks as keys; each rank has a random key
    distinct16,
    equal,
    sorted,
    reversed,
    morton,    // of 3-D points in 64 normal clusters
    half_width // uniform in the low half of the bits
};

// `Bits` is uint32_t or uint64_t, and `count` is at least 2.
template <class Bits>
void make_keys(const Device &device, Bits *keys, size_t count, Keys distribution);

} // namespace bench

#endif
