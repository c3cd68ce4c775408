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
    morton,        // of 3-D points in 64 normal clusters
    half_width,    // uniform in the low half of the bits
    log_normal,    // floats: exp(2z), for a normal z
    rounded,       // floats: log-normal prices of about 11, in whole cents
    half_one_key,  // every other key at random is the same, which for floats is 0
    log_uniform,   // integers: 2^x, for a uniform x up to the width
    nearly_sorted, // times of evenly spaced events, each late by up to 100 places
    packed         // a field below 1000 in the high half, and one below 1000 or 10^6 in the low
};

// `Bits` is uint32_t or uint64_t, and `count` is at least 2.
template <class Bits>
void make_keys(const Device &device, Bits *keys, size_t count, Keys distribution);

// BF16, F32 or F64 keys, as `bytes` says. Where integers would be random, these are normal. None is
// NaN or -0, which CUB and parprim order differently.
void make_floats(const Device &device, void *keys, size_t bytes, size_t count, Keys distribution);

} // namespace bench

#endif
