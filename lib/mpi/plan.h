/* What the plans over ranks share: a communicator, inner plans of libparprim, and memory. */
#ifndef PP_MPI_PLAN_H
#define PP_MPI_PLAN_H

#include "lib/core/sizes.h"
#include "lib/mpi/call.h"
#include "lib/mpi/types.h"

enum { PP_MPI_INNER_PLANS = 4, PP_MPI_PARTS = 4, PP_MPI_DESCRIPTION_BYTES = 160 };

enum pp_mpi_kind { PP_MPI_SCAN, PP_MPI_REDUCE, PP_MPI_SORT, PP_MPI_EXCHANGE };

/* A planner's arguments. */
struct pp_mpi_request {
    enum pp_mpi_kind kind;
    parprim_context *context;
    parprim_type in, out; /* of items or keys */
    parprim_op op;
    size_t value_bytes, max_count;
    unsigned flags;
};

/* How items travel between the ranks. */
struct pp_mpi_route {
    size_t chunk_bytes; /* the longest message; the same on all ranks */
    bool is_staged;
    char *staging;       /* pinned: two chunks to send from, and two to receive into */
    uint64_t *cuts;      /* ranks + 1: where each rank's share of the outgoing items begins */
    uint64_t *sending;   /* for each rank, how many of its share go */
    uint64_t *receiving; /* and how many come from it */
};

struct parprim_mpi_plan {
    struct pp_mpi_request request;
    MPI_Comm comm;
    size_t rank, ranks;

    /* They borrow the end of the workspace, and keep the context alive. */
    parprim_plan *inner[PP_MPI_INNER_PLANS];
    size_t inner_offset;

    size_t part_offsets[PP_MPI_PARTS];
    size_t workspace_bytes;
    void *workspace;

    size_t notes_bytes;
    void *notes; /* pinned: the small tables of the plan's kind */

    parprim_event *mark; /* what pp_mpi_wait() waits for */
    struct pp_mpi_route route;
    char description[PP_MPI_DESCRIPTION_BYTES];
};

/* Makes the inner plans, of which inner[0] takes a count source, and sizes the parts and notes. */
typedef void pp_mpi_prepare_fn(struct pp_mpi_call *call, parprim_mpi_plan *plan);

/* The whole of a planner called `name`. */
parprim_status pp_mpi_plan(const char *name, parprim_mpi_plan **plan, MPI_Comm comm,
                           const struct pp_mpi_request *request, pp_mpi_prepare_fn *prepare);

/* Sets a part of the workspace aside. */
void pp_mpi_reserve(parprim_mpi_plan *plan, int part, size_t bytes);

/* Begins a run with the checks that all share, and tells whether they passed on this rank. */
bool pp_mpi_enter(struct pp_mpi_call *call, const parprim_mpi_plan *plan, enum pp_mpi_kind kind,
                  size_t count);

/* Copies in the call's stream. */
void pp_mpi_copy(struct pp_mpi_call *call, const parprim_mpi_plan *plan, void *to, const void *from,
                 size_t bytes);

/* Waits for the call's stream, even after a failure. */
void pp_mpi_wait(struct pp_mpi_call *call, const parprim_mpi_plan *plan);

/* An empty array may be NULL, which allows no arithmetic. */
static inline void *pp_mpi_at(const void *array, size_t bytes)
{
    return array ? (char *)array + bytes : NULL;
}

static inline void *pp_mpi_part(const parprim_mpi_plan *plan, int part)
{
    return pp_mpi_at(plan->workspace, plan->part_offsets[part]);
}

static inline size_t pp_mpi_item_bytes(const parprim_mpi_plan *plan)
{
    return pp_mpi_type(plan->request.in)->bytes;
}

#endif
