/* A counter-based generator that hashes a position with MD5's rounds (Tzeng and Wei, "Parallel
 * White Noise Generation on a GPU via Cryptographic Hash", 2008). It matches CUDPP's variant bit
 * for bit, which is not true MD5: see doc/random.md. Both back ends compile this C. */
#ifndef PP_KERNELS_RANDOM_STREAM_H
#define PP_KERNELS_RANDOM_STREAM_H

#include "lib/items/generic.h"

enum { PP_RANDOM_GROUP_WORDS = 4, PP_RANDOM_ROW_GROUPS = 128 };

/* The groups in a row of a stream of `count` words. */
PP_GENERIC uint32_t pp_random_width(uint64_t count)
{
    const uint64_t groups = (count + PP_RANDOM_GROUP_WORDS - 1) / PP_RANDOM_GROUP_WORDS;
    return groups < PP_RANDOM_ROW_GROUPS ? (uint32_t)groups : (uint32_t)PP_RANDOM_ROW_GROUPS;
}

PP_GENERIC void pp_random_group(uint32_t *words, uint32_t seed, uint32_t width, uint32_t row,
                                uint32_t column)
{
    const uint32_t start[4] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    const unsigned shifts[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t a = start[0], b = start[1], c = start[2], d = start[3];
#ifdef __CUDACC__
#pragma unroll
#else
#pragma GCC unroll 64
#endif
    for (unsigned i = 0; i < 64; i++) {
        const unsigned round = i / 16;
        const uint32_t mixed = round == 0   ? d ^ (b & (c ^ d))
                               : round == 2 ? b ^ c ^ d
                                            : c ^ (d & (b ^ c));
        const unsigned j = (round == 0   ? i
                            : round == 1 ? 5 * i + 1
                            : round == 2 ? 3 * i + 5
                                         : 7 * i) %
                           16;
        const uint32_t message = j == 0    ? column
                                 : j == 3  ? 0x80000000
                                 : j == 4  ? row
                                 : j == 7  ? width
                                 : j == 15 ? 128
                                           : 0;
        const uint32_t sum = a + mixed + (message ^ seed);
        const unsigned shift = shifts[round][i % 4];
        a = b;
        b = c;
        c = d;
        d = a + (sum << shift | sum >> (32 - shift));
    }
    words[0] = start[0] + a;
    words[1] = start[1] + b;
    words[2] = start[2] + c;
    words[3] = start[3] + d;
}

#endif
