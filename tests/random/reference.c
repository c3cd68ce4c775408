/* The serial reference of parprim_random(). */
#include "tests/random/reference.h"

#include <string.h>

static void digest(uint32_t *state, const uint32_t *message)
{
    static const struct {
        unsigned step, first, turns[4];
    } rounds[] = {{1, 0, {7, 12, 17, 22}},
                  {5, 1, {5, 9, 14, 20}},
                  {3, 5, {4, 11, 16, 23}},
                  {7, 0, {6, 10, 15, 21}}};
    /* Step i finds its a, b, c and d from trail[i] on, and appends one word. */
    uint32_t trail[4 + 64];
    memcpy(trail, state, 4 * sizeof *state);
    for (unsigned i = 0; i < 64; i++) {
        const uint32_t b = trail[i + 1], c = trail[i + 2], d = trail[i + 3];
        const uint32_t by_d = (b & d) | (c & ~d);
        const uint32_t mixes[] = {(b & c) | (~b & d), by_d, b ^ c ^ d, by_d};
        const uint32_t sum = trail[i] + mixes[i / 16] +
                             message[(rounds[i / 16].step * i + rounds[i / 16].first) % 16];
        const unsigned turn = rounds[i / 16].turns[i % 4];
        trail[i + 4] = b + (sum << turn | sum >> (32 - turn));
    }
    for (unsigned i = 0; i < 4; i++)
        state[i] += trail[64 + i];
}

void reference_random(uint32_t *out, uint32_t seed, size_t count)
{
    const size_t groups = (count + 3) / 4;
    const uint32_t width = groups < 128 ? (uint32_t)groups : 128;
    for (size_t group = 0; group < groups; group++) {
        uint32_t message[16] = {[0] = (uint32_t)(group % width),
                                [3] = 0x80000000,
                                [4] = (uint32_t)(group / width),
                                [7] = width,
                                [15] = 128};
        for (size_t i = 0; i < 16; i++)
            message[i] ^= seed;
        uint32_t state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
        digest(state, message);
        for (size_t i = 0; i < 4 && 4 * group + i < count; i++)
            out[4 * group + i] = state[i];
    }
}
