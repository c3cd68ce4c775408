/* The part that every family's plan begins with. This is the one header that a family needs of the
 * core. */
#ifndef PP_CORE_PLAN_H
#define PP_CORE_PLAN_H

#include "lib/core/call.h"
#include "lib/core/carry.h"
#include "lib/core/check.h"
#include "lib/core/memory.h"
#include "lib/core/types.h"
#include "lib/core/workspace.h"

/* One per primitive; its address identifies the plans of that primitive. */
struct pp_plan_kind {
    const char *name;  /* its planner's, after parprim_plan_ */
    size_t plan_bytes; /* of the family's struct */
    unsigned flags;    /* those it takes besides PARPRIM_EXTERNAL_WORKSPACE */
    bool refuses_count_source;
    bool notes_faults; /* its runs can meet a data fault */
};

struct parprim_plan {
    uint64_t tag;
    parprim_context *context;
    const struct pp_plan_kind *kind;
    size_t max_count;
    unsigned flags;
    const uint64_t *count_source; /* NULL, or where the back end reads a cap on the count */
    void *workspace;              /* aligned to 16 bytes; the plan's own or lent */
    struct pp_carry carry;
    struct pp_block own_workspace;
    pp_claim_word claim;
    parprim_plan *first_inner, *next_inner; /* the plans that it is built from, freed with it */
    struct pp_watch *watch;         /* of a table, or of a GPU's outer plan that notes faults */
    struct pp_fault_sink faults;    /* of the present run; an inner plan's discards them */
    void *program;                  /* optional, from malloc(); freed with the plan */
    struct pp_block device_program; /* see pp_plan_upload_program() */

    /* Set by the back end's planner. */
    size_t workspace_bytes;
    char description[256];
    void *strategy; /* optional, from malloc(); freed with the plan */
    /* Optional: readies the plan's own workspace once. Never called for a lent one. */
    parprim_status (*prepare_workspace)(parprim_plan *plan, void *stream);
};

/* A zeroed family struct with nothing checked, and the end of one. Discarding NULL does nothing. */
parprim_status pp_plan_create(parprim_context *context, parprim_plan **plan,
                              const struct pp_plan_kind *kind, size_t max_count, unsigned flags);
void pp_plan_discard(parprim_plan *plan);

/* Discards a plan or table of the user's, and reports what its work left unreported. */
parprim_status pp_plan_destroy(parprim_plan *plan);

/* Checks what all planners share, enters the context and allocates the zeroed family struct. */
parprim_status pp_plan_start(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                             const struct pp_plan_kind *kind, size_t max_count, unsigned flags);

/* Sets the text of parprim_plan_describe(). */
void pp_describe(parprim_plan *plan, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets `device_program` to a copy of these bytes, which lasts as long as the plan. */
parprim_status pp_plan_upload_program(parprim_plan *plan, const void *program, size_t bytes);

/* Ends a planner whose work gave `status`: adds the workspace, or frees the plan on failure. */
parprim_status pp_plan_finish(parprim_plan **plan, parprim_status status);

/* Allocates a zeroed family struct for `outer` to run. It keeps the `flags` that its kind takes,
 * and never has a workspace of its own. */
parprim_status pp_plan_start_inner(parprim_plan *outer, parprim_plan **inner,
                                   const struct pp_plan_kind *kind, size_t max_count,
                                   unsigned flags);

/* Before a run of `inner`: lends it the count source, and the workspace from `offset` on. */
void pp_plan_lend(const parprim_plan *outer, parprim_plan *inner, size_t offset);

parprim_status pp_plan_set_count_source(struct pp_call *call, parprim_plan *plan,
                                        const uint64_t *source);

parprim_status pp_plan_check_kind(const parprim_plan *plan, const struct pp_plan_kind *kind);

/* pp_plan_enter() does this unless the count is 0. */
parprim_status pp_plan_check_workspace(const parprim_plan *plan);

/* Checks that the plan can run `count` items as a `kind`, enters its context, and sets `faults`. */
parprim_status pp_plan_enter(struct pp_call *call, parprim_plan *plan,
                             const struct pp_plan_kind *kind, size_t count, void *stream);

/* pp_check_arrays(), and the arrays are apart from a lent workspace and from the count source. */
parprim_status pp_plan_check_arrays(const parprim_plan *plan, const struct pp_array *arrays,
                                    size_t length);

/* The arrays and the plan's count source are apart from this scratch memory. */
parprim_status pp_plan_check_scratch(const parprim_plan *plan, const void *scratch, size_t bytes,
                                     const struct pp_array *arrays, size_t length);

/* A lent workspace is NULL, or else is `needed` bytes or more of aligned memory within reach. */
parprim_status pp_check_loan(struct pp_call *call, const parprim_context *context,
                             const void *workspace, size_t bytes, size_t needed);

/* Sets the plan's `max_count` to the items of all rows. */
parprim_status pp_limit_rows(parprim_plan *plan, size_t max_length, size_t max_rows);

/* An offset or index of the plan can hold `value`. */
parprim_status pp_check_index_width(const parprim_plan *plan, const char *name, size_t value);

static inline size_t pp_index_bytes(const parprim_plan *plan)
{
    return plan->flags & PARPRIM_INDEX_64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* The narrowest index that holds every position in `length` items. */
static inline size_t pp_position_bytes(size_t length)
{
    return length > (size_t)UINT32_MAX + 1 ? sizeof(uint64_t) : sizeof(uint32_t);
}

#endif
