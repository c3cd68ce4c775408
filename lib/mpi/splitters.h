/* Finds where each rank's sorted keys must be cut, for all to get as many items as they gave. */
#ifndef PP_MPI_SPLITTERS_H
#define PP_MPI_SPLITTERS_H

#include "lib/mpi/plan.h"

/* A sort's inner plans, and the parts of its workspace. */
enum { PP_MPI_SORTER, PP_MPI_MERGER, PP_MPI_SEARCHER, PP_MPI_SECOND_RUN_SEARCHER };
enum { PP_MPI_SPARE_KEYS, PP_MPI_SPARE_VALUES, PP_MPI_QUERIES, PP_MPI_BOUNDS };

pp_mpi_prepare_fn pp_mpi_prepare_splitters;

/* Collective. Sets the route's `cuts`. */
void pp_mpi_find_cuts(struct pp_mpi_call *call, const parprim_mpi_plan *plan, const void *sorted,
                      size_t count);

#endif
