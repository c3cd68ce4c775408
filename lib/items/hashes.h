/* The hashes of keys. */
#ifndef PP_ITEMS_HASHES_H
#define PP_ITEMS_HASHES_H

#include "lib/items/generic.h"

/* Multipliers for Fibonacci hashing: 2^32 and 2^64 over the golden ratio, and a prime near the
 * first. */
#define PP_GOLDEN_32 0x9E3779B9U
#define PP_GOLDEN_64 0x9E3779B97F4A7C15U
#define PP_GOLDEN_PRIME_32 0x9E3779B1U

#ifdef __CUDACC__
#define PP_MIXER __host__ __device__ constexpr
#else
#define PP_MIXER static inline
#endif

/* Xorshift-multiply mixers, built like MurmurHash3's finaliser. */
PP_MIXER uint32_t pp_stir_32(uint32_t bits, uint32_t first, uint32_t second)
{
    bits = (bits ^ bits >> 16) * first;
    bits = (bits ^ bits >> 16) * second;
    return bits ^ bits >> 16;
}

PP_MIXER uint64_t pp_stir_64(uint64_t bits, uint64_t first, uint64_t second)
{
    bits = (bits ^ bits >> 32) * first;
    bits = (bits ^ bits >> 32) * second;
    return bits ^ bits >> 32;
}

/* One to one, so a table can store hashes in place of keys. `bytes` is 4 or 8. */
PP_MIXER uint64_t pp_mix(uint64_t key, unsigned bytes)
{
    return bytes == 4 ? pp_stir_32((uint32_t)key, PP_GOLDEN_32, 0xBF58476D)
                      : pp_stir_64(key, PP_GOLDEN_64, 0xBF58476D1CE4E5B9);
}

/* A xorshift by half the width undoes itself, and these are the multipliers' inverses. */
PP_MIXER uint64_t pp_unmix(uint64_t hash, unsigned bytes)
{
    return bytes == 4 ? pp_stir_32((uint32_t)hash, 0x761DDA65, 0x144CBC89)
                      : pp_stir_64(hash, 0x96DE1B173F119089, 0xF1DE83E19937733D);
}

/* Cheaper than pp_mix(), for those who use only the high bits, which every bit of the key reaches.
 */
PP_GENERIC uint64_t pp_mix_high(uint64_t key)
{
    key = (key ^ key >> 32) * 0xBF58476D1CE4E5B9;
    return (key ^ key >> 29) * 0x94D049BB133111EB;
}

/* What a seed XORs into keys. All its bits matter to narrow keys too, and 0 changes nothing. */
PP_MIXER uint64_t pp_salt(uint64_t seed)
{
    return pp_mix(seed, 8);
}

#endif
