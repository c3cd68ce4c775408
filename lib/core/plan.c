/* The life cycle, workspace and setters that all plans share. */
#include "lib/core/plan.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKSPACE_ALIGNMENT = 16 };

static bool borrows_workspace(const parprim_plan *plan)
{
    return plan->flags & PARPRIM_EXTERNAL_WORKSPACE;
}

void pp_plan_discard(parprim_plan *plan)
{
    if (!plan)
        return;
    pp_block_release(plan->context, &plan->own_workspace);
    pp_block_release(plan->context, &plan->device_program);
    pp_watch_close(plan->watch);
    pp_plan_discard(plan->first_inner);
    pp_plan_discard(plan->next_inner);
    pp_context_release(plan->context);
    free(plan->strategy);
    free(plan->program);
    free(plan);
}

/* Once the device is lost, its work and that work's faults no longer matter. */
static parprim_status take_last_report(parprim_plan *plan)
{
    const bool has_workspace = plan->own_workspace.pointer != NULL;
    if (!plan->watch || !pp_watch_was_used(plan->watch) ||
        !(has_workspace ? pp_block_release(plan->context, &plan->own_workspace)
                        : pp_context_drain(plan->context)))
        return PARPRIM_OK;
    PP_TRY(pp_watch_check_overflow(plan->watch));
    return pp_watch_take_fault(plan->watch);
}

parprim_status pp_plan_destroy(parprim_plan *plan)
{
    const parprim_status status = take_last_report(plan);
    pp_plan_discard(plan);
    return status;
}

parprim_status pp_plan_create(parprim_context *context, parprim_plan **plan,
                              const struct pp_plan_kind *kind, size_t max_count, unsigned flags)
{
    parprim_plan *created = calloc(1, kind->plan_bytes);
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the plan");
    created->tag = PP_PLAN_TAG;
    created->context = context;
    created->kind = kind;
    created->max_count = max_count;
    created->flags = flags;
    pp_context_retain(context);
    *plan = created;
    return PARPRIM_OK;
}

parprim_status pp_plan_start(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                             const struct pp_plan_kind *kind, size_t max_count, unsigned flags)
{
    PP_REQUIRE(plan);
    *plan = NULL;
    PP_TRY(pp_call_enter(call, context));
    PP_TRY(pp_check_count("max_count", max_count));
    PP_TRY(pp_check_flags(flags, kind->flags | PARPRIM_EXTERNAL_WORKSPACE));
    return pp_plan_create(context, plan, kind, max_count, flags);
}

parprim_status pp_plan_start_inner(parprim_plan *outer, parprim_plan **inner,
                                   const struct pp_plan_kind *kind, size_t max_count,
                                   unsigned flags)
{
    PP_TRY(pp_plan_create(outer->context, inner, kind, max_count,
                          (flags & kind->flags) | PARPRIM_EXTERNAL_WORKSPACE));
    (*inner)->next_inner = outer->first_inner;
    outer->first_inner = *inner;
    return PARPRIM_OK;
}

void pp_describe(parprim_plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(plan->description, sizeof plan->description, format, arguments);
    va_end(arguments);
}

void pp_plan_lend(const parprim_plan *outer, parprim_plan *inner, size_t offset)
{
    inner->count_source = outer->count_source;
    inner->workspace = inner->workspace_bytes ? pp_part(outer->workspace, offset) : NULL;
}

/* On a stream of its own: any use of the default stream would end a blocking stream's capture. */
static parprim_status prepare_workspace(parprim_plan *plan)
{
    const struct pp_backend *backend = plan->context->backend;
    void *stream = NULL;
    PP_TRY(backend->stream_create(&stream));
    parprim_status status = plan->prepare_workspace(plan, stream);
    if (status == PARPRIM_OK)
        status = backend->stream_synchronize(stream);
    backend->stream_destroy(stream);
    return status;
}

/* Likewise on a stream of its own. */
parprim_status pp_plan_upload_program(parprim_plan *plan, const void *program, size_t bytes)
{
    const struct pp_backend *backend = plan->context->backend;
    void *stream = NULL;
    PP_TRY(pp_block_acquire(plan->context, &plan->device_program, bytes, PARPRIM_MEMORY_DEVICE));
    PP_TRY(backend->stream_create(&stream));
    parprim_status status = backend->copy(plan->device_program.pointer, program, bytes, stream);
    if (status == PARPRIM_OK)
        status = backend->stream_synchronize(stream);
    backend->stream_destroy(stream);
    return status;
}

static parprim_status add_own_workspace(parprim_plan *plan)
{
    PP_TRY(pp_block_acquire(plan->context, &plan->own_workspace, plan->workspace_bytes,
                            PARPRIM_MEMORY_DEVICE));
    plan->workspace = plan->own_workspace.pointer;
    return plan->prepare_workspace ? prepare_workspace(plan) : PARPRIM_OK;
}

parprim_status pp_plan_finish(parprim_plan **plan, parprim_status status)
{
    if (status == PARPRIM_OK && !borrows_workspace(*plan))
        status = add_own_workspace(*plan);
    if (status == PARPRIM_OK && (*plan)->kind->notes_faults &&
        (*plan)->context->backend->is_asynchronous)
        status = pp_watch_open((*plan)->context, &(*plan)->watch);
    if (status != PARPRIM_OK && plan) {
        pp_plan_discard(*plan);
        *plan = NULL;
    }
    return status;
}

parprim_status pp_plan_check_kind(const parprim_plan *plan, const struct pp_plan_kind *kind)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    if (plan->kind != kind)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "plan is for %s, not %s", plan->kind->name,
                       kind->name);
    return PARPRIM_OK;
}

parprim_status pp_plan_check_workspace(const parprim_plan *plan)
{
    if (plan->workspace_bytes > 0 && !plan->workspace)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "plan has no workspace; lend it %zu bytes with parprim_plan_set_workspace",
                       plan->workspace_bytes);
    return PARPRIM_OK;
}

parprim_status pp_plan_enter(struct pp_call *call, parprim_plan *plan,
                             const struct pp_plan_kind *kind, size_t count, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, kind));
    PP_TRY(pp_check_planned("count", count, plan->max_count));
    if (count > 0)
        PP_TRY(pp_plan_check_workspace(plan));
    call->visit.only_queues = true;
    PP_TRY(pp_call_enter_stream(call, plan->context, stream));
    /* Other plans come to no harm by overlapping calls. */
    if (plan->workspace_bytes > 0 || kind->notes_faults)
        PP_TRY(pp_call_claim(call, "plan", &plan->claim, false));
    if (plan->watch)
        pp_call_report_from(call, plan->watch);
    if (kind->notes_faults)
        plan->faults = pp_call_sink(call, plan->watch);
    return PARPRIM_OK;
}

static struct pp_array workspace_array(const void *workspace, size_t bytes)
{
    return (struct pp_array){.name = "workspace",
                             .pointer = workspace,
                             .count = bytes,
                             .item_bytes = 1,
                             .alignment = WORKSPACE_ALIGNMENT,
                             .written = true};
}

static struct pp_array count_array(const uint64_t *source)
{
    return (struct pp_array){"the count source", source, 1, sizeof *source, .optional = true};
}

parprim_status pp_plan_check_scratch(const parprim_plan *plan, const void *scratch, size_t bytes,
                                     const struct pp_array *arrays, size_t length)
{
    const struct pp_array workspace = workspace_array(scratch, bytes);
    const struct pp_array source = count_array(plan->count_source);
    PP_TRY(pp_check_apart(&workspace, arrays, length));
    return pp_check_apart(&workspace, &source, 1);
}

parprim_status pp_plan_check_arrays(const parprim_plan *plan, const struct pp_array *arrays,
                                    size_t length)
{
    const struct pp_array source = count_array(plan->count_source);
    PP_TRY(pp_check_arrays(plan->context, arrays, length, plan->count_source != NULL));
    if (plan->count_source)
        PP_TRY(pp_check_arrays(plan->context, &source, 1, false));
    PP_TRY(pp_plan_check_scratch(plan, plan->workspace, plan->workspace_bytes, arrays, length));
    return pp_check_apart(&source, arrays, length);
}

parprim_status pp_limit_rows(parprim_plan *plan, size_t max_length, size_t max_rows)
{
    PP_TRY(pp_check_count("max_length", max_length));
    PP_TRY(pp_check_count("max_rows", max_rows));
    if (max_rows > 0 && max_length > PP_MAX_COUNT / max_rows)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "max_length %zu times max_rows %zu is above the limit of %zu", max_length,
                       max_rows, PP_MAX_COUNT);
    plan->max_count = max_length * max_rows;
    return PARPRIM_OK;
}

parprim_status pp_check_index_width(const parprim_plan *plan, const char *name, size_t value)
{
    if (value > UINT32_MAX && !(plan->flags & PARPRIM_INDEX_64))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu needs a plan with PARPRIM_INDEX_64", name,
                       value);
    return PARPRIM_OK;
}

parprim_status parprim_plan_destroy(parprim_plan *plan)
{
    struct pp_call call = pp_call_begin(__func__);
    parprim_status status = plan ? pp_check_tag("plan", plan, PP_PLAN_TAG) : PARPRIM_OK;
    if (plan && status == PARPRIM_OK)
        status = pp_plan_destroy(plan);
    return pp_call_end(&call, status);
}

static parprim_status describe(const parprim_plan *plan, const char **text)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    PP_REQUIRE(text);
    *text = plan->description;
    return PARPRIM_OK;
}

parprim_status parprim_plan_describe(const parprim_plan *plan, const char **text)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, describe(plan, text));
}

static parprim_status get_workspace_bytes(const parprim_plan *plan, size_t *bytes)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    PP_REQUIRE(bytes);
    *bytes = plan->workspace_bytes;
    return PARPRIM_OK;
}

parprim_status parprim_plan_workspace_bytes(const parprim_plan *plan, size_t *bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_workspace_bytes(plan, bytes));
}

parprim_status pp_check_loan(struct pp_call *call, const parprim_context *context,
                             const void *workspace, size_t bytes, size_t needed)
{
    if (!workspace)
        return PARPRIM_OK;
    if (bytes < needed)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "bytes is %zu, but the workspace needs %zu", bytes,
                       needed);
    const struct pp_array array = workspace_array(workspace, bytes);
    PP_TRY(pp_call_enter(call, context));
    return pp_check_arrays(context, &array, 1, false);
}

static parprim_status set_workspace(struct pp_call *call, parprim_plan *plan, void *workspace,
                                    size_t bytes)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    if (!borrows_workspace(plan))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "plan has its own workspace; make it with PARPRIM_EXTERNAL_WORKSPACE");
    PP_TRY(pp_check_loan(call, plan->context, workspace, bytes, plan->workspace_bytes));
    plan->workspace = workspace;
    return PARPRIM_OK;
}

parprim_status parprim_plan_set_workspace(parprim_plan *plan, void *workspace, size_t bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, set_workspace(&call, plan, workspace, bytes));
}

parprim_status pp_plan_set_count_source(struct pp_call *call, parprim_plan *plan,
                                        const uint64_t *source)
{
    if (plan->kind->refuses_count_source)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "plan is for %s, which takes no count source",
                       plan->kind->name);
    const struct pp_array array = count_array(source);
    PP_TRY(pp_call_enter(call, plan->context));
    /* Its extent is left to the runs, as libparprim-mpi asks here about the reach of any array. */
    PP_TRY(pp_check_arrays(plan->context, &array, 1, true));
    plan->count_source = source;
    return PARPRIM_OK;
}

static parprim_status set_count_source(struct pp_call *call, parprim_plan *plan,
                                       const uint64_t *source)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    return pp_plan_set_count_source(call, plan, source);
}

parprim_status parprim_plan_set_count_source(parprim_plan *plan, const uint64_t *source)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, set_count_source(&call, plan, source));
}
