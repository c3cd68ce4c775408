/* The units of doc/reduce.md, for both back ends. They fix the bracketing of float sums, so they
 * are not tuning. */
#ifndef PP_KERNELS_REDUCE_BRACKETING_H
#define PP_KERNELS_REDUCE_BRACKETING_H

enum { PP_REDUCE_ROW_BYTES = 4 << 10, PP_REDUCE_TILE_BYTES = 64 << 10, PP_REDUCE_FAN = 16 };

#endif
