/* Checks of a call's arrays. The inner plans' own would come too late: by then other ranks have
 * written outputs, and some arrays reach only MPI. */
#ifndef PP_MPI_CHECK_H
#define PP_MPI_CHECK_H

#include "lib/mpi/plan.h"

struct pp_mpi_array {
    const char *name;
    const void *pointer;
    size_t count, item_bytes;
    bool is_output;
    size_t alignment;                     /* 0 for that of a number of `item_bytes` */
    const struct pp_mpi_array *may_equal; /* an earlier array */
};

void pp_mpi_check_arrays(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                         const struct pp_mpi_array *arrays, size_t length);

void pp_mpi_check_workspace(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                            const void *workspace);

#endif
