/* The random stream's kernel, as the CUDA back end launches it: a block for each tile. */
#ifndef PP_KERNELS_RANDOM_H
#define PP_KERNELS_RANDOM_H

#include "kernels/random/stream.h"
#include "lib/items/interface.h"

enum {
    PP_RANDOM_THREADS = 256,
    PP_RANDOM_THREAD_VECTORS = 4,
    PP_RANDOM_TILE_WORDS = PP_RANDOM_THREADS * PP_RANDOM_THREAD_VECTORS * PP_RANDOM_GROUP_WORDS
};

struct pp_random_arguments {
    uint32_t *out;
    struct pp_count count;
    uint32_t seed;
};

PP_EXTERN_C const void *pp_random_kernel(void);

#endif
