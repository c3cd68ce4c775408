/* The tile states of a decoupled look-back (look_back.cuh), as lib/cuda/look_back.c lays them out.
 */
#ifndef PP_KERNELS_BLOCK_LOOK_BACK_H
#define PP_KERNELS_BLOCK_LOOK_BACK_H

#include "lib/items/interface.h"

enum {
    PP_SPAN_TILES = 32, /* a lane for each; this is part of the bracketing of float scans */
    /* Tiles poll each other's slots. On an H100, a cache line each is 1% faster than a sector. */
    PP_SLOT_BYTES = 128
};

/* Zeroed once; after that each launch leaves them ready for the next. */
struct pp_tile_states {
    pp_u64 *counter; /* the epoch in the high half, and the tiles claimed in it in the low half */
    char *tiles;     /* a slot for each tile */
    char *spans;     /* and for each span */
    uint32_t tile_slots;
};

#endif
