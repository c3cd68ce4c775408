/* Scan's tuning, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_TUNING_H
#define PP_KERNELS_SCAN_TUNING_H

enum {
    PP_SCAN_TILE_WARPS = 8,
    PP_SCAN_WARP_ROWS = 8, /* of 32 vectors */
    /* The register budget: 64 a thread. At 48, 64-bit scans spill and lose 12%. */
    PP_SCAN_BLOCKS_PER_SM = 4
};

#endif
