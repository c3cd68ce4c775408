/* List ranking's kernels, as the CUDA back end launches them. */
#ifndef PP_KERNELS_LIST_H
#define PP_KERNELS_LIST_H

#include "kernels/list/tuning.h"
#include "lib/items/fault.h"

enum { PP_LIST_WINDOW_NODES = 32 };

/* In the order of their launches. The walk needs a thread for each window; others take any grid. */
enum pp_list_step {
    PP_LIST_SPLIT,
    PP_LIST_WALK,
    PP_LIST_LINK_ALL,
    PP_LIST_JUMP,
    PP_LIST_RANK,
    PP_LIST_STEPS
};

struct pp_list_arguments {
    void *ranks_out;
    const void *next;
    pp_u64 *cells;     /* one for each node */
    pp_u64 *sublists;  /* a cell for each window, which leads to a later sublist */
    uint32_t *gave_up; /* whether a walk was too long; NULL if there are no walks */
    uint32_t head, count, windows, index_bytes;
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_list_kernel(enum pp_list_step step);

#endif
