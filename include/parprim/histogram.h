/* Histograms of any type up to 64 bits, with up to 2^31 bins. See plan.h for common rules.
 *
 * A bin includes its lower edge and not its upper one. That holds for the last bin too, unless the
 * plan has PARPRIM_CLOSED_LAST_BIN. NaNs and items outside the bins are not counted. A call writes
 * all `bins` counts, also if `count` or the count source is 0. The counts are the same on GPU and
 * CPU.
 *
 * Flags:
 * - PARPRIM_CLOSED_LAST_BIN: items equal to the last edge, or to `high`, count in the last bin, as
 *   in NumPy, even if its two edges are equal. No other item changes its bin.
 * - PARPRIM_ACCUMULATE: adds to `counts_out` instead of writing it.
 * - PARPRIM_EXTERNAL_WORKSPACE. */
#ifndef PARPRIM_HISTOGRAM_H
#define PARPRIM_HISTOGRAM_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bin i has the items from edges[i] up to edges[i + 1]. `edges` has bins + 1 items of the type, in
 * ascending order; equal ones make empty bins, and -0 equals +0. An edge that is out of order or
 * NaN is a data fault. `edges` may be NULL if `count` or `bins` is 0. */
PARPRIM_API parprim_status parprim_plan_histogram(parprim_context *context, parprim_plan **plan,
                                                  parprim_type type, size_t max_count,
                                                  size_t max_bins, unsigned flags);
PARPRIM_API parprim_status parprim_histogram(parprim_plan *plan, uint64_t *counts_out,
                                             const void *in, const void *edges, size_t count,
                                             size_t bins, void *stream);

/* The bins divide the range from `low` up to `high` evenly: an item is in bin floor((item - low) *
 * bins / (high - low)). That is exact for integers. For floats it is computed in F64, and any error
 * is upward. So an item on an edge is always in the bin above it. An item just below an inner edge,
 * by less than 2^-48 of the range, may be in that bin too.
 *
 * `host_low64` and `host_high64` point to the bounds. Whatever the items' width, these are int64_t
 * for signed integers, uint64_t for unsigned ones and double for floats, so that U8 items can have
 * the bound 256. `low` must be below `high`, and for floats their difference must lie between
 * 1e-290 and 1e290. They are in host memory and are read before the call returns. They may be NULL
 * if `count` or `bins` is 0. */
PARPRIM_API parprim_status parprim_plan_histogram_even(parprim_context *context,
                                                       parprim_plan **plan, parprim_type type,
                                                       size_t max_count, size_t max_bins,
                                                       unsigned flags);
PARPRIM_API parprim_status parprim_histogram_even(parprim_plan *plan, uint64_t *counts_out,
                                                  const void *in, const void *host_low64,
                                                  const void *host_high64, size_t count,
                                                  size_t bins, void *stream);

#ifdef __cplusplus
}
#endif

#endif
