/* An element-wise plan, as the back ends see it. */
#ifndef PP_ELEMENTWISE_ELEMENTWISE_H
#define PP_ELEMENTWISE_ELEMENTWISE_H

#include "lib/core/plan.h"

enum pp_elementwise_job { PP_FILL, PP_REVERSE, PP_SEQUENCE, PP_CONVERT, PP_APPLY, PP_DIFFERENCE };

/* `count` is never 0. */
struct pp_elementwise_data {
    void *out;
    const void *in;
    const void *host_value; /* the item of a fill, the first of a sequence, or the scalar */
    const void *host_step;
    size_t count;
};

/* Flags: PARPRIM_SCALAR_FIRST. */
struct pp_elementwise_plan {
    parprim_plan base;
    enum pp_elementwise_job job;
    size_t out_bytes, in_bytes;     /* of an item */
    parprim_type out_type, in_type; /* not for fill and reverse */
    parprim_op op;                  /* only for apply */

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_elementwise_plan *plan,
                          const struct pp_elementwise_data *data, void *stream);
};

/* The bits of a number in host memory, or 0 for NULL. */
uint64_t pp_read_scalar(const void *host_value, size_t bytes);

#endif
