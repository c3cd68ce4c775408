/* The units of doc/scan.md, for both back ends. They fix the bracketing of float sums, so they are
 * not tuning. */
#ifndef PP_KERNELS_SCAN_BRACKETING_H
#define PP_KERNELS_SCAN_BRACKETING_H

enum {
    PP_SCAN_RUNGS = 32, /* the numbers in a ladder, and so the groups in a row */
    PP_SCAN_GROUP_BYTES = 16,
    PP_SCAN_STRIP_ROWS = 8,
    PP_SCAN_STRIP_BYTES = PP_SCAN_GROUP_BYTES * PP_SCAN_RUNGS * PP_SCAN_STRIP_ROWS,
    PP_SCAN_TILE_STRIPS = 8,
    PP_SCAN_TILE_BYTES = PP_SCAN_STRIP_BYTES * PP_SCAN_TILE_STRIPS,
    PP_SCAN_SPAN_TILES = PP_SCAN_RUNGS
};

#endif
