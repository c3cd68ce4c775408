/* A scan of affine maps, one to a tile, made of kernels/block/look_back.cuh alone. */
#ifndef TESTS_LOOK_BACK_KERNEL_H
#define TESTS_LOOK_BACK_KERNEL_H

#include "kernels/block/look_back.h"

/* A map x -> a * x + b, in arithmetic that wraps at `mask`, is two words: a, then b. */
struct affine_scan {
    void *prefixes_out;
    const void *maps;
    const uint8_t *heads; /* NULL, or whether each map begins a segment */
    struct pp_tile_states states;
    uint64_t mask;
    uint32_t tiles;
};

/* For words of 2, 4 or 8 bytes. It takes a block of one warp for each tile, or more blocks. */
PP_EXTERN_C const void *affine_scan_kernel(unsigned word_bytes, bool segmented);

#endif
