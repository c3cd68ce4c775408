/* The hashes of keys, in C that the kernels and the CPU back end both compile. They are one to one,
 * so a table can store hashes, and needs the keys no more. */
#ifndef PP_ITEMS_HASHES_H
#define PP_ITEMS_HASHES_H

#include <stdint.h>

#ifdef __CUDACC__
#define PP_MIXER __host__ __device__ constexpr
#else
#define PP_MIXER static inline
#endif

/* Two folds of the high half into the low, each followed by an odd multiplier, and a third. */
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

/* `bytes` is 4 or 8. */
PP_MIXER uint64_t pp_mix(uint64_t key, unsigned bytes)
{
    return bytes == 4 ? pp_stir_32((uint32_t)key, 0x9E3779B9, 0xBF58476D)
                      : pp_stir_64(key, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9);
}

/* A fold undoes itself, and these are the multipliers' inverses. */
PP_MIXER uint64_t pp_unmix(uint64_t hash, unsigned bytes)
{
    return bytes == 4 ? pp_stir_32((uint32_t)hash, 0x761DDA65, 0x144CBC89)
                      : pp_stir_64(hash, 0x96DE1B173F119089, 0xF1DE83E19937733D);
}

/* What a seed XORs into keys. All its bits matter to narrow keys too, and 0 changes nothing. */
PP_MIXER uint64_t pp_salt(uint64_t seed)
{
    return pp_mix(seed, 8);
}

#endif
