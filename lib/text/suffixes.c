/* Entry points of the suffix array and the Burrows-Wheeler transform, and the rounds of prefix
 * doubling that both are made of. kernels/text/suffixes.h has the steps of a round. */
#include "lib/text/text.h"

static const struct pp_plan_kind array_kind = {"suffix_array", sizeof(struct pp_suffix_plan),
                                               .flags = 0};
static const struct pp_plan_kind bwt_kind = {"bwt", sizeof(struct pp_suffix_plan), .flags = 0};

static size_t lay_out_workspace(struct pp_suffix_plan *plan)
{
    const parprim_plan *base = &plan->text.base;
    const size_t count = base->max_count;
    size_t bytes = 0;
    pp_add_part(&bytes, count * sizeof(uint64_t));
    plan->starts_at = pp_add_part(&bytes, count * sizeof(uint32_t));
    plan->ranks_at = pp_add_part(&bytes, count * sizeof(uint32_t));
    plan->counts_at = pp_add_part(&bytes, 2 * sizeof(uint64_t));
    plan->aggregates_at =
        pp_add_part(&bytes, plan->aggregates * sizeof(struct pp_suffix_aggregate));
    if (base->kind == &bwt_kind)
        plan->array_at = pp_add_part(&bytes, count * sizeof(uint32_t));
    plan->text.scratch_at = bytes;
    return bytes +
           pp_max(plan->text.sorter->base.workspace_bytes, count * sizeof(struct pp_kept_suffix));
}

static parprim_status plan_suffixes(struct pp_call *call, parprim_context *context,
                                    parprim_plan **plan, const struct pp_plan_kind *kind,
                                    size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, kind, max_count, flags));
    struct pp_suffix_plan *suffixes = (struct pp_suffix_plan *)*plan;
    PP_TRY(pp_text_plan_sort(&suffixes->text, PARPRIM_U64, PP_ARRAY));
    PP_TRY(context->backend->plan_suffixes(suffixes));
    (*plan)->workspace_bytes = lay_out_workspace(suffixes);
    return PARPRIM_OK;
}

parprim_status parprim_plan_suffix_array(parprim_context *context, parprim_plan **plan,
                                         size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_suffixes(&call, context, plan, &array_kind, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_bwt(parprim_context *context, parprim_plan **plan, size_t max_count,
                                unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_suffixes(&call, context, plan, &bwt_kind, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* One round: sorts the list, and leaves `listed` counting the suffixes that still tie. The count is
 * double-buffered, as the regrouping reads the old one while it writes the new. */
static parprim_status refine(const struct pp_suffix_plan *plan, struct pp_suffix_arguments *state,
                             void *stream)
{
    uint64_t *counts = pp_part(plan->text.base.workspace, plan->counts_at);
    state->kept_count = counts + (state->listed.source == counts);
    PP_TRY(pp_text_sort(&plan->text, state->keys, state->starts,
                        state->depth ? state->starts : NULL, state->listed, stream));
    PP_TRY(plan->run(plan, PP_SUFFIX_REDUCE, state, stream));
    PP_TRY(plan->run(plan, PP_SUFFIX_REGROUP, state, stream));
    state->listed.source = state->kept_count;
    return PARPRIM_OK;
}

static parprim_status sort_suffixes(const struct pp_suffix_plan *plan,
                                    struct pp_suffix_arguments *state, void *stream)
{
    void *workspace = plan->text.base.workspace;
    const size_t count = state->count.limit;
    state->keys = workspace;
    state->starts = pp_part(workspace, plan->starts_at);
    state->ranks = pp_part(workspace, plan->ranks_at);
    state->aggregates = pp_part(workspace, plan->aggregates_at);
    state->kept = pp_part(workspace, plan->text.scratch_at);
    state->listed = state->count;
    while ((count - 1 + PP_WINDOW_BYTES) >> state->rank_shift)
        state->rank_shift++;

    PP_TRY(plan->run(plan, PP_SUFFIX_LIST_ALL, state, stream));
    PP_TRY(refine(plan, state, stream));
    /* Two suffixes that tie before a round are both longer than its depth less a window. */
    for (size_t depth = PP_WINDOW_BYTES; depth - PP_WINDOW_BYTES + 2 <= count; depth *= 2) {
        state->depth = (uint32_t)depth;
        PP_TRY(plan->run(plan, PP_SUFFIX_LIST_KEPT, state, stream));
        PP_TRY(refine(plan, state, stream));
    }
    return PARPRIM_OK;
}

static parprim_status run_array(struct pp_call *call, parprim_plan *plan, void *starts_out,
                                const uint8_t *text, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &array_kind, count, stream));
    const struct pp_array arrays[] = {
        {"starts_out", starts_out, count, sizeof(uint32_t), .written = true},
        {"text", text, count, 1, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    struct pp_suffix_arguments state = {
        .text = text, .count = {count, plan->count_source}, .starts_out = starts_out};
    return count ? sort_suffixes((const struct pp_suffix_plan *)plan, &state, stream) : PARPRIM_OK;
}

parprim_status parprim_suffix_array(parprim_plan *plan, void *starts_out, const uint8_t *text,
                                    size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_array(&call, plan, starts_out, text, count, stream));
}

static parprim_status run_bwt(struct pp_call *call, parprim_plan *plan, uint8_t *out,
                              void *index_out, const uint8_t *in, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &bwt_kind, count, stream));
    const struct pp_array arrays[] = {
        {"out", out, count, 1, .written = true},
        {"index_out", index_out, 1, sizeof(uint32_t), .written = true},
        {"in", in, count, 1, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    const struct pp_suffix_plan *suffixes = (const struct pp_suffix_plan *)plan;
    struct pp_suffix_arguments state = {.text = in,
                                        .count = {count, plan->count_source},
                                        .transform_out = out,
                                        .index_out = index_out};
    if (count > 0) {
        state.starts_out = pp_part(plan->workspace, suffixes->array_at);
        PP_TRY(sort_suffixes(suffixes, &state, stream));
    }
    return suffixes->run(suffixes, PP_SUFFIX_TRANSFORM, &state, stream);
}

parprim_status parprim_bwt(parprim_plan *plan, uint8_t *out, void *index_out, const uint8_t *in,
                           size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_bwt(&call, plan, out, index_out, in, count, stream));
}
