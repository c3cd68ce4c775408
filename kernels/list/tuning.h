/* List ranking's tuning. None of it changes a result. */
#ifndef PP_KERNELS_LIST_TUNING_H
#define PP_KERNELS_LIST_TUNING_H

enum {
    PP_LIST_THREADS = 256,
    PP_LIST_WALK_THREADS = 64,    /* small: a block stays until its longest walk ends */
    PP_LIST_MAX_STEPS = 1024,     /* of a walk; one in 10^14 of a random list needs more */
    PP_LIST_HOPS = 7,             /* of a node in one round of pointer jumping */
    PP_LIST_SHORT_NODES = 1 << 16 /* up to here, the longest walk would outlast the jumping */
};

#endif
