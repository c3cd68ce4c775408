/* A list ranking plan, as the back ends see it. */
#ifndef PP_LIST_LIST_H
#define PP_LIST_LIST_H

#include "lib/core/plan.h"

/* `head` is below `count`. */
struct pp_list_arrays {
    void *ranks_out;
    const void *next;
    size_t head, count;
};

struct pp_list_plan {
    parprim_plan base;

    /* Set by the back end. Links that are not one list are noted as PP_FAULT_LIST. */
    parprim_status (*run)(const struct pp_list_plan *plan, const struct pp_list_arrays *arrays,
                          void *stream);
};

#endif
