/* The plan of a segmented scan, as the back ends see it. A widening scan is one with no heads, and
 * reduce by key one that keeps only the last output of each run. */
#ifndef PP_SCAN_SEGMENTED_SEGMENTED_H
#define PP_SCAN_SEGMENTED_SEGMENTED_H

#include "kernels/scan/segmented/heads.h"
#include "lib/scan/rows/rows.h"

/* `count` may be 0, and is not yet capped by the count source. If it is not 0, neither is the
 * number of segments or the length of rows. */
struct pp_segmented_arrays {
    void *out;
    const void *in;
    size_t count; /* without the padding of rows */
    struct pp_heads heads;
    void *keys_out;
    uint64_t *count_out; /* only for reduce by key */
};

struct pp_segmented_scan_plan {
    parprim_plan base;
    parprim_type out, in;
    parprim_op op;
    enum pp_head_source source;
    parprim_type head_type; /* of the flags, keys or offsets */
    size_t max_segments;    /* or rows */
    size_t max_length;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_segmented_scan_plan *plan,
                          const struct pp_segmented_arrays *arrays, void *stream);
};

/* Rows whose operator rounds must get the bits of plain scans, so they go the way of those. */
static inline bool pp_has_float_rows(const struct pp_segmented_scan_plan *plan)
{
    return plan->source == PP_HEAD_ROWS && pp_rounds(plan->in, plan->op);
}

static inline struct pp_float_scan pp_float_rows_of(const struct pp_segmented_scan_plan *plan)
{
    return (struct pp_float_scan){plan->in, plan->op, {plan->max_length, plan->max_segments, 0}};
}

static inline struct pp_rows pp_rows_of(const struct pp_segmented_arrays *arrays)
{
    const size_t length = arrays->heads.length;
    return (struct pp_rows){length, arrays->count / length, length + arrays->heads.padding};
}

/* For the entry points of scan, which serve widening plans too. */
parprim_status pp_plan_widening_scan(struct pp_call *call, parprim_context *context,
                                     parprim_plan **plan, parprim_type out, parprim_type in,
                                     parprim_op op, size_t max_count, unsigned flags);
bool pp_is_widening_scan(const parprim_plan *plan);
parprim_status pp_run_widening_scan(struct pp_call *call, parprim_plan *plan, void *out,
                                    const void *in, size_t count, void *stream);

#endif
