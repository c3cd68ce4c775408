/* A histogram plan, as the back ends see it. */
#ifndef PP_HISTOGRAM_HISTOGRAM_H
#define PP_HISTOGRAM_HISTOGRAM_H

#include "kernels/histogram/even_bins.h"
#include "lib/core/plan.h"

/* `bins` is never 0. `count` may be, and then only `counts_out` and perhaps `edges` are there. */
struct pp_histogram_data {
    uint64_t *counts_out;
    const void *in;
    const void *edges; /* NULL for even bins */
    size_t count, bins;
    struct pp_even_bins even;
};

/* Flags: PARPRIM_ACCUMULATE, PARPRIM_CLOSED_LAST_BIN. */
struct pp_histogram_plan {
    parprim_plan base;
    parprim_type type;
    size_t max_bins;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_histogram_plan *plan,
                          const struct pp_histogram_data *data, void *stream);
};

#endif
