#include "lib/table/spread.h"

#include "lib/items/bits.h"
#include "lib/items/hashes.h"

#include <stdatomic.h>

/* About the most neighbouring places that are visited together. */
enum { MOST_QUOTIENT = 8 };

uint64_t pp_next_salt(uint64_t seed)
{
    static atomic_size_t tables;
    return (uint64_t)++tables * PP_GOLDEN_64 ^ pp_salt(seed);
}

/* A stride reaches all places if it is coprime to their count, and spreads evenly if the continued
 * fraction of their ratio has only small terms, as the golden ratio's has. */
size_t pp_even_stride(size_t count)
{
    for (size_t attempt = 0;; attempt++) {
        const size_t stride = (pp_multiply_high(PP_GOLDEN_64, count) + attempt) % count;
        size_t a = count;
        size_t b = stride;
        while (b > 0 && a / b <= MOST_QUOTIENT + attempt / 16) {
            const size_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return stride;
    }
}
