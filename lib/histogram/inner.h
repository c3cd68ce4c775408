/* What other families may build on: a histogram of bytes. */
#ifndef PP_HISTOGRAM_INNER_H
#define PP_HISTOGRAM_INNER_H

#include "lib/histogram/histogram.h"

/* A histogram with a bin for each value of a byte, and its run. */
parprim_status pp_plan_inner_byte_histogram(parprim_plan *outer, struct pp_histogram_plan **inner);
parprim_status pp_count_bytes(const struct pp_histogram_plan *plan, uint64_t *counts_out,
                              const uint8_t *in, size_t count, void *stream);

#endif
