/* A scan plan, as the back ends see it. */
#ifndef PP_SCAN_SCAN_H
#define PP_SCAN_SCAN_H

#include "lib/core/operands.h"
#include "lib/core/plan.h"

enum { PP_SCAN_FLAGS = PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD | PARPRIM_FINITE_IDENTITY };

struct pp_scan_plan {
    parprim_plan base;
    parprim_type type;
    parprim_op op;

    /* Set by the back end. `count` may be 0, and is not yet capped by the count source. */
    parprim_status (*run)(const struct pp_scan_plan *plan, void *out, const void *in, size_t count,
                          void *stream);
};

/* The carry of a scan whose output has this type. */
static inline struct pp_carry pp_scan_carry(parprim_type out)
{
    const size_t bytes = pp_types[pp_accumulator_of(out)].bytes;
    return (struct pp_carry){.initial_bytes = bytes, .total_bytes = bytes};
}

#endif
