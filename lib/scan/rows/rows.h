/* Float sums and products, of an array or of rows, and linear recurrences, as the back ends see
 * them. An array is one row. */
#ifndef PP_SCAN_ROWS_ROWS_H
#define PP_SCAN_ROWS_ROWS_H

#include "lib/core/operands.h"
#include "lib/core/plan.h"

/* `length` may be 0, and is not yet capped by the count source. `rows` is never 0. */
struct pp_rows {
    size_t length, rows, pitch;
};

/* The planners of scans and of scans of rows hand their plan to these if the operator rounds. The
 * pitch of `most` is unused. */
struct pp_float_scan {
    parprim_type type;
    parprim_op op;
    struct pp_rows most;
};

void pp_host_plan_float_scan(parprim_plan *plan, struct pp_float_scan scan);
void pp_host_float_scan(const parprim_plan *plan, parprim_type type, parprim_op op, void *out,
                        const void *in, struct pp_rows shape);

parprim_status pp_cuda_plan_float_scan(parprim_plan *plan, struct pp_float_scan scan);
parprim_status pp_cuda_float_scan(const parprim_plan *plan, void *out, const void *in,
                                  struct pp_rows shape, void *stream);

struct pp_recurrence_arrays {
    void *out, *final_out;
    const void *a, *b; /* the factors and the input */
    const void *initial;
    struct pp_rows shape;
};

struct pp_recurrence_plan {
    parprim_plan base;
    parprim_type type;
    struct pp_rows most;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_recurrence_plan *plan,
                          const struct pp_recurrence_arrays *arrays, void *stream);
};

#endif
