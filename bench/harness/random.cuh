// Random numbers as functions of an index, so that a check can recompute any input.
#ifndef BENCH_RANDOM_CUH
#define BENCH_RANDOM_CUH

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace bench
{

// Both mixers are one-to-one: distinct numbers give distinct keys.
__device__ inline uint32_t mix(uint32_t x)
{
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

__device__ inline uint64_t mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

// A permutation of the numbers below 2^bits, for `bits` from 2 to 31.
__device__ inline uint32_t shuffle(uint32_t x, int bits)
{
    for (int round = 0; round < 4; round++) {
        x = (x * 0x9e3779b1U + 0x7f4a7c15U) & ((1U << bits) - 1);
        x ^= x >> bits / 2;
    }
    return x;
}

// Moves bit b of a 21-bit number to bit 3b.
__device__ inline uint64_t spread(uint64_t x)
{
    x = (x | x << 32) & 0x001f00000000ffffULL;
    x = (x | x << 16) & 0x001f0000ff0000ffULL;
    x = (x | x << 8) & 0x100f00f00f00f00fULL;
    x = (x | x << 4) & 0x10c30c30c30c30c3ULL;
    return (x | x << 2) & 0x1249249249249249ULL;
}

// Item `index` of one of many independent sequences.
__device__ inline uint64_t random_bits(uint64_t index, uint64_t sequence = 0)
{
    return mix(static_cast<uint64_t>((index + 1 + (sequence << 40)) * 0x9e3779b97f4a7c15ULL));
}

// Uniform in (0, 1), both ends left out.
__device__ inline double random_unit(uint64_t index, uint64_t sequence = 0)
{
    return static_cast<double>(random_bits(index, sequence) >> 11 | 1) * 0x1p-53;
}

// Floats are -1, 0 or 1, so that every order of summing them is exact.
template <class T>
struct Summand {
    __device__ T operator()(size_t i) const
    {
        if constexpr (std::is_integral_v<T>)
            return static_cast<T>(random_bits(i));
        else
            return static_cast<T>(random_bits(i) % 3) - 1;
    }
};

} // namespace bench

#endif
