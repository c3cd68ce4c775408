/* The CPU's arithmetic on one tile of a formula. */
#ifndef PP_MAP_HOST_H
#define PP_MAP_HOST_H

#include "lib/host/host.h"
#include "lib/map/map.h"

/* Enough to pay for decoding a step, and few enough for a program's slots to stay in the level-1
 * cache. As a constant trip count, it lets compilers vectorise each loop at -O2. */
enum { PP_MAP_TILE_ITEMS = 256 };

/* `result` is apart from each operand, or is the same array of the same width. */
struct pp_map_operands {
    void *result;
    const void *a, *b, *c; /* `b` is NULL if it is the immediate, for an unrolled operation */
    uint64_t immediate;
};

struct pp_map_loops {
    /* For arithmetic, and to unpack. */
    void (*compute)(enum pp_map_op op, const struct pp_map_operands *operands);
    /* Narrows a tile of words to items of 1 or 2 bytes. */
    void (*pack)(void *items, const void *words, size_t item_bytes);
};

extern const struct pp_map_loops pp_map_portable_loops, pp_map_avx2_loops;

#endif
