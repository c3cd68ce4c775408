/* The life cycle and workspace of the plans over ranks. */
#include "lib/mpi/plan.h"

#include "lib/core/flags.h"
#include "lib/mpi/check.h"
#include "lib/mpi/route.h"

#include <stdio.h>
#include <stdlib.h>

enum { PART_ALIGNMENT = 256 };

static const struct {
    const char *name, *strategy;
    unsigned flags;
    bool moves_items;
} kinds[] = {
    [PP_MPI_SCAN] = {"scan", "gathered totals, then a local scan",
                     PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD | PARPRIM_FINITE_IDENTITY, false},
    [PP_MPI_REDUCE] = {"reduce", "gathered totals", PARPRIM_FINITE_IDENTITY, false},
    [PP_MPI_SORT] = {"sort", "local sort, exact splitters, merges", PARPRIM_DESCENDING, true},
    [PP_MPI_EXCHANGE] = {"exchange", "hash and multisplit", 0, true},
};

static bool borrows_workspace(const parprim_mpi_plan *plan)
{
    return plan->request.flags & PARPRIM_EXTERNAL_WORKSPACE;
}

static bool mpi_is_running(void)
{
    int started = 0, ended = 0;
    (void)MPI_Initialized(&started);
    (void)MPI_Finalized(&ended);
    return started && !ended;
}

static void join(struct pp_mpi_call *call, MPI_Comm comm)
{
    int is_inter = 0;
    if (!mpi_is_running())
        pp_mpi_refuse(call, "MPI is not running; plan between MPI_Init and MPI_Finalize");
    else if (comm == MPI_COMM_NULL)
        pp_mpi_refuse(call, "comm is MPI_COMM_NULL");
    else
        pp_mpi_note_code(call, MPI_Comm_test_inter(comm, &is_inter));
    if (is_inter)
        pp_mpi_fail(call, PARPRIM_ERROR_UNSUPPORTED, "comm is an intercommunicator");

    MPI_Comm duplicate = MPI_COMM_NULL;
    if (pp_mpi_ok(call))
        pp_mpi_note_code(call, MPI_Comm_dup(comm, &duplicate));
    if (pp_mpi_ok(call))
        call->comm = duplicate;
}

static void compare_with_first_rank(struct pp_mpi_call *call, const struct pp_mpi_request *request)
{
    static const char *const names[] = {"the planner", "the input's type", "the output's type",
                                        "op",          "value_bytes",      "flags"};
    enum { FIELDS = PP_LENGTH(names) };
    struct {
        uint64_t fields[FIELDS];
    } mine = {{request->kind, request->in, request->out, request->op, request->value_bytes,
               request->flags & ~(unsigned)PARPRIM_EXTERNAL_WORKSPACE}},
      first = mine;
    pp_mpi_note_code(call, MPI_Bcast(first.fields, FIELDS, MPI_UINT64_T, 0, call->comm));
    for (size_t i = 0; i < FIELDS; i++)
        if (mine.fields[i] != first.fields[i])
            pp_mpi_refuse(call, "%s differs from that of rank 0", names[i]);
}

static void start(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    int rank = 0, ranks = 0;
    pp_mpi_note_code(call, MPI_Comm_rank(call->comm, &rank));
    pp_mpi_note_code(call, MPI_Comm_size(call->comm, &ranks));
    plan->comm = call->comm;
    plan->rank = (size_t)rank;
    plan->ranks = (size_t)ranks;
    const unsigned allowed = kinds[plan->request.kind].flags | PARPRIM_EXTERNAL_WORKSPACE;
    const unsigned flag = pp_refused_flag(plan->request.flags, allowed);
    if (flag)
        pp_mpi_refuse(call, PP_REFUSED_FLAG_FORMAT, flag, pp_flag_name(flag));
}

void pp_mpi_reserve(parprim_mpi_plan *plan, int part, size_t bytes)
{
    plan->part_offsets[part] = plan->inner_offset;
    plan->inner_offset += pp_round_up(bytes, PART_ALIGNMENT);
}

static void lend_to_inner_plans(struct pp_mpi_call *call, const parprim_mpi_plan *plan,
                                void *workspace)
{
    for (size_t i = 0; i < PP_MPI_INNER_PLANS; i++)
        if (plan->inner[i])
            PP_MPI_LOCAL(call, parprim_plan_set_workspace(
                                   plan->inner[i], pp_mpi_at(workspace, plan->inner_offset),
                                   plan->workspace_bytes - plan->inner_offset));
}

static void allocate(struct pp_mpi_call *call, parprim_mpi_plan *plan)
{
    parprim_context *context = plan->request.context;
    for (size_t i = 0; i < PP_MPI_INNER_PLANS; i++) {
        size_t bytes = 0;
        if (plan->inner[i])
            PP_MPI_LOCAL(call, parprim_plan_workspace_bytes(plan->inner[i], &bytes));
        plan->workspace_bytes = pp_max(plan->workspace_bytes, plan->inner_offset + bytes);
    }
    PP_MPI_LOCAL(call, parprim_event_create(context, &plan->mark));
    PP_MPI_LOCAL(call,
                 parprim_alloc(context, &plan->notes, plan->notes_bytes, PARPRIM_MEMORY_PINNED));
    if (borrows_workspace(plan))
        return;
    PP_MPI_LOCAL(call, parprim_alloc(context, &plan->workspace, plan->workspace_bytes,
                                     PARPRIM_MEMORY_DEVICE));
    lend_to_inner_plans(call, plan, plan->workspace);
}

static void write_description(parprim_mpi_plan *plan)
{
    char messages[PP_MPI_DESCRIPTION_BYTES / 2] = "";
    if (kinds[plan->request.kind].moves_items)
        (void)snprintf(messages, sizeof messages, "; %s messages of up to %zu bytes",
                       plan->route.is_staged ? "staged" : "direct", plan->route.chunk_bytes);
    (void)snprintf(plan->description, sizeof plan->description, "%s on rank %zu of %zu: %s%s",
                   kinds[plan->request.kind].name, plan->rank, plan->ranks,
                   kinds[plan->request.kind].strategy, messages);
}

/* The memory goes first, as the inner plans may be all that keeps the context alive. */
static void release(parprim_mpi_plan *plan)
{
    void *blocks[] = {plan->notes, plan->route.cuts,
                      borrows_workspace(plan) ? NULL : plan->workspace};
    for (size_t i = 0; i < PP_LENGTH(blocks); i++)
        if (blocks[i])
            (void)parprim_free(plan->request.context, blocks[i]);
    (void)parprim_event_destroy(plan->mark);
    for (size_t i = 0; i < PP_MPI_INNER_PLANS; i++)
        (void)parprim_plan_destroy(plan->inner[i]);
    if (mpi_is_running())
        (void)MPI_Comm_free(&plan->comm);
}

parprim_status pp_mpi_plan(const char *name, parprim_mpi_plan **plan, MPI_Comm comm,
                           const struct pp_mpi_request *request, pp_mpi_prepare_fn *prepare)
{
    struct pp_mpi_call call = pp_mpi_begin(name, NULL);
    if (plan)
        *plan = NULL;
    join(&call, comm);
    if (!pp_mpi_ok(&call))
        return pp_mpi_end(&call);

    /* Drafted on the stack, so that a rank without memory can still take part. */
    parprim_mpi_plan draft = {.request = *request};
    parprim_mpi_plan *made = malloc(sizeof *made);
    if (!plan)
        pp_mpi_refuse(&call, "plan is NULL");
    if (!made)
        pp_mpi_fail(&call, PARPRIM_ERROR_MEMORY, "no host memory for the plan");
    start(&call, &draft);
    prepare(&call, &draft);
    if (pp_mpi_agree(&call))
        compare_with_first_rank(&call, request);
    if (pp_mpi_agree(&call)) {
        if (kinds[request->kind].moves_items)
            pp_mpi_open_route(&call, &draft);
        allocate(&call, &draft);
        write_description(&draft);
    }

    const parprim_status status = pp_mpi_end(&call);
    if (status == PARPRIM_OK && plan && made) {
        *made = draft;
        *plan = made;
    } else {
        release(&draft);
        free(made);
    }
    return status;
}

parprim_status parprim_mpi_plan_destroy(parprim_mpi_plan *plan)
{
    if (plan)
        release(plan);
    free(plan);
    return PARPRIM_OK;
}

parprim_status parprim_mpi_plan_describe(const parprim_mpi_plan *plan, const char **text)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, NULL);
    if (plan && text)
        *text = plan->description;
    else
        pp_mpi_refuse(&call, "%s is NULL", plan ? "text" : "plan");
    return pp_mpi_end(&call);
}

parprim_status parprim_mpi_plan_workspace_bytes(const parprim_mpi_plan *plan, size_t *bytes)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, NULL);
    if (plan && bytes)
        *bytes = plan->workspace_bytes;
    else
        pp_mpi_refuse(&call, "%s is NULL", plan ? "bytes" : "plan");
    return pp_mpi_end(&call);
}

static void set_workspace(struct pp_mpi_call *call, parprim_mpi_plan *plan, void *workspace,
                          size_t bytes)
{
    if (!borrows_workspace(plan))
        pp_mpi_refuse(call, "plan has a workspace already, as it lacks PARPRIM_EXTERNAL_WORKSPACE");
    if (workspace && bytes < plan->workspace_bytes)
        pp_mpi_refuse(call, "bytes %zu is below the %zu that the workspace needs", bytes,
                      plan->workspace_bytes);
    if (workspace)
        pp_mpi_check_workspace(call, plan, workspace);
    lend_to_inner_plans(call, plan, workspace);
    if (pp_mpi_ok(call))
        plan->workspace = workspace;
}

parprim_status parprim_mpi_plan_set_workspace(parprim_mpi_plan *plan, void *workspace, size_t bytes)
{
    struct pp_mpi_call call = pp_mpi_begin(__func__, NULL);
    if (plan)
        set_workspace(&call, plan, workspace, bytes);
    else
        pp_mpi_refuse(&call, "plan is NULL");
    return pp_mpi_end(&call);
}

bool pp_mpi_enter(struct pp_mpi_call *call, const parprim_mpi_plan *plan, enum pp_mpi_kind kind,
                  size_t count)
{
    if (!plan || !mpi_is_running()) {
        pp_mpi_refuse(call, "%s", plan ? "MPI has been finalized" : "plan is NULL");
        return false;
    }
    call->comm = plan->comm;
    if (plan->request.kind != kind)
        pp_mpi_refuse(call, "plan is for %s, not %s", kinds[plan->request.kind].name,
                      kinds[kind].name);
    if (count > plan->request.max_count)
        pp_mpi_refuse(call, "count %zu is more than max_count %zu", count, plan->request.max_count);
    if (!plan->workspace)
        pp_mpi_refuse(call, "lend the plan a workspace of %zu bytes, even for count 0",
                      plan->workspace_bytes);
    return pp_mpi_ok(call);
}

void pp_mpi_copy(struct pp_mpi_call *call, const parprim_mpi_plan *plan, void *to, const void *from,
                 size_t bytes)
{
    if (bytes > 0)
        PP_MPI_LOCAL(call, parprim_copy(plan->request.context, to, from, bytes, call->stream));
}

/* parprim_synchronize() would return, and use up, the reports of the user's own plans and tables.
 */
void pp_mpi_wait(struct pp_mpi_call *call, const parprim_mpi_plan *plan)
{
    pp_mpi_note_status(call, parprim_event_record(plan->mark, call->stream));
    pp_mpi_note_status(call, parprim_event_synchronize(plan->mark));
}
