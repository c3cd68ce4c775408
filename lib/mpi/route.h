/* Moves items from every rank to every other. All of these are collective. */
#ifndef PP_MPI_ROUTE_H
#define PP_MPI_ROUTE_H

#include "lib/mpi/plan.h"

struct pp_mpi_pairs {
    void *keys, *values;
};

/* Chooses how items travel. All of the route's memory is one block, which begins with `cuts`. */
void pp_mpi_open_route(struct pp_mpi_call *call, parprim_mpi_plan *plan);

/* Sets `sending` and `receiving` from `cuts`. Returns how many items are bound for this rank. */
uint64_t pp_mpi_offer(struct pp_mpi_call *call, const parprim_mpi_plan *plan);

/* Lowers both, so that only the first `capacity` items come to this rank. */
void pp_mpi_limit(struct pp_mpi_call *call, const parprim_mpi_plan *plan, size_t capacity);

/* Items arrive side by side, in rank order. Work may remain in the call's stream. */
void pp_mpi_deliver(struct pp_mpi_call *call, const parprim_mpi_plan *plan, struct pp_mpi_pairs to,
                    struct pp_mpi_pairs from);

#endif
