/* The top-k kernels, as the CUDA back end launches them. */
#ifndef PP_KERNELS_SORT_TOP_K_TOP_K_H
#define PP_KERNELS_SORT_TOP_K_TOP_K_H

#include "kernels/sort/top_k/tuning.h"
#include "lib/items/interface.h"

enum {
    /* A chunk's first tile begins at a multiple of this, so up to as much before the chunk. */
    PP_TOP_K_VECTOR_BYTES = 16,
    /* Positions in a chunk, rounded up to tiles, must fit an int. */
    PP_TOP_K_MAX_CHUNK_LENGTH = 1 << 30
};

/* Where rows have several chunks: each chunk's best, in order. */
struct pp_top_k_lists {
    void *codes;
    uint32_t *positions; /* in the chunk */
    uint32_t pitch;      /* k, rounded up to what a thread holds */
};

struct pp_top_k_arguments {
    void *positions_out;
    const void *keys;
    struct pp_top_k_lists lists;
    pp_u64 length, pitch;
    struct pp_order order;
    uint32_t k;
    uint32_t capacity;             /* the codes and 4-byte positions in shared memory; 2k or more */
    uint32_t chunks, chunk_length; /* of a row; all but the last have at least k keys */
    uint32_t tiles, tile_stride;   /* of a chunk; the stride is smaller, and coprime */
    uint32_t index_bytes;
    bool floats_by_value;
};

struct pp_top_k_kernels {
    const void *chunks; /* a block for each chunk of each row */
    const void *lists;  /* a block for each row */
};

PP_EXTERN_C struct pp_top_k_kernels pp_top_k_kernels_for(unsigned key_bytes);

#endif
