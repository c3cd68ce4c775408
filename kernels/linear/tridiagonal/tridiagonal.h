/* The tridiagonal solver's kernel, as the CUDA back end launches it: a thread for each run. */
#ifndef PP_KERNELS_LINEAR_TRIDIAGONAL_TRIDIAGONAL_H
#define PP_KERNELS_LINEAR_TRIDIAGONAL_TRIDIAGONAL_H

#include "kernels/linear/tridiagonal/pass.h"
#include "kernels/linear/tridiagonal/tuning.h"
#include "lib/items/interface.h"

/* A thread's shared memory: a run and its padding, and two equations of three items. */
enum {
    PP_TRIDIAGONAL_STAGED_ITEMS = PP_RUN_EQUATIONS + 1,
    PP_TRIDIAGONAL_SHARED_ITEMS = PP_TRIDIAGONAL_STAGED_ITEMS + 6
};

struct pp_tridiagonal_arguments {
    struct pp_tridiagonal_pass pass;
    /* Whole systems for PP_SOLVE_SHORT, and fewer than the threads for PP_WRITE_REDUCED. */
    uint32_t block_runs;
};

PP_EXTERN_C const void *pp_tridiagonal_kernel(unsigned item_bytes);

#endif
