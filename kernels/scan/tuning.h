/* Scan's tuning, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_TUNING_H
#define PP_KERNELS_SCAN_TUNING_H

enum {
    /* The register budget: 64 a thread. At 48, 64-bit scans spill and lose 12%. */
    PP_SCAN_BLOCKS_PER_SM = 4,
    /* Tiles poll each other's slots. A cache line each is 1% faster than a sector. */
    PP_SCAN_SLOT_BYTES = 128
};

#endif
