/* Entry points of the inverse Burrows-Wheeler transform: a stable sort by byte links each suffix to
 * the next, and a list ranking finds their starts. kernels/text/inverse_bwt.h has the other steps.
 */
#include "lib/list/inner.h"
#include "lib/text/text.h"

static const struct pp_plan_kind inverse_kind = {"inverse_bwt", sizeof(struct pp_inverse_bwt_plan),
                                                 .notes_faults = true};

/* The links take the place of the keys, and the ranks that of the successors. */
static size_t lay_out_workspace(struct pp_inverse_bwt_plan *plan)
{
    const size_t count = plan->text.base.max_count;
    size_t bytes = 0;
    pp_add_part(&bytes, count * sizeof(uint32_t));
    plan->ranks_at = pp_add_part(&bytes, count * sizeof(uint32_t));
    plan->list_fault_at = pp_add_part(&bytes, sizeof(pp_u64));
    plan->text.scratch_at = bytes;
    return bytes +
           pp_max(plan->text.sorter->base.workspace_bytes, plan->list->base.workspace_bytes);
}

static parprim_status plan_inverse(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &inverse_kind, max_count, flags));
    struct pp_inverse_bwt_plan *inverse = (struct pp_inverse_bwt_plan *)*plan;
    PP_TRY(pp_text_plan_sort(&inverse->text, PARPRIM_U8, PP_ARRAY));
    PP_TRY(pp_plan_inner_list(&inverse->text.base, &inverse->list));
    PP_TRY(context->backend->plan_inverse_bwt(inverse));
    (*plan)->workspace_bytes = lay_out_workspace(inverse);
    return PARPRIM_OK;
}

parprim_status parprim_plan_inverse_bwt(parprim_context *context, parprim_plan **plan,
                                        size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_inverse(&call, context, plan, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* The list's fault goes to a word of the workspace, for the last step to report as its own. */
static parprim_status rank_nodes(const struct pp_inverse_bwt_plan *plan,
                                 const struct pp_inverse_arguments *state, void *stream)
{
    struct pp_list_plan *list = plan->list;
    const struct pp_list_arrays arrays = {state->ranks, state->next, .head = 0,
                                          .count = state->count.limit};
    pp_plan_lend(&plan->text.base, &list->base, plan->text.scratch_at);
    list->base.count_source = NULL;
    list->base.faults = (struct pp_fault_sink){.word = state->list_fault};
    return list->run(list, &arrays, stream);
}

static parprim_status invert(const struct pp_inverse_bwt_plan *plan,
                             struct pp_inverse_arguments *state, void *stream)
{
    const parprim_plan *base = &plan->text.base;
    state->keys = base->workspace;
    state->next = base->workspace;
    state->successors = state->ranks = pp_part(base->workspace, plan->ranks_at);
    state->list_fault = pp_part(base->workspace, plan->list_fault_at);

    PP_TRY(plan->run(base, PP_INVERSE_MAKE_KEYS, state, stream));
    PP_TRY(pp_text_sort(&plan->text, state->keys, state->successors, NULL, state->count, stream));
    PP_TRY(plan->run(base, PP_INVERSE_LINK, state, stream));
    PP_TRY(rank_nodes(plan, state, stream));
    return plan->run(base, PP_INVERSE_WRITE, state, stream);
}

static parprim_status run_inverse(struct pp_call *call, parprim_plan *plan, uint8_t *out,
                                  const uint8_t *in, const uint32_t *index, size_t count,
                                  void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &inverse_kind, count, stream));
    const struct pp_array arrays[] = {
        {"out", out, count, 1, .written = true},
        {"in", in, count, 1, .written = false},
        {"index", index, count > 0, sizeof *index, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    struct pp_inverse_arguments state = {out, in, index, .count = {count, plan->count_source},
                                         .faults = plan->faults};
    return count ? invert((const struct pp_inverse_bwt_plan *)plan, &state, stream) : PARPRIM_OK;
}

parprim_status parprim_inverse_bwt(parprim_plan *plan, uint8_t *out, const uint8_t *in,
                                   const uint32_t *index, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_inverse(&call, plan, out, in, index, count, stream));
}
