/* Entry points of top-k. The back end selects the positions of the best k or, where that does not
 * pay, the rows are sorted. The outputs are then gathered. */
#include "lib/sort/top_k/top_k.h"

#include "lib/sort/pairs.h"
#include "lib/sort/sorter.h"

struct top_k {
    parprim_plan base;
    parprim_type key;
    size_t value_bytes, position_bytes;
    size_t max_k, max_length, max_rows;

    struct pp_top_k_plan *selector; /* one of these two is NULL */
    struct pp_sorter *sorter;
    struct pp_permute_plan *permute;
    size_t inner_at; /* in the workspace, after the selector's or sorter's output */
};

struct sizes {
    size_t k, length, rows, pitch;
};

static const struct pp_plan_kind top_k_kind = {"top_k", sizeof(struct top_k),
                                               PARPRIM_DESCENDING | PARPRIM_INDICES,
                                               .refuses_count_source = true};
static const struct pp_plan_kind selector_kind = {"top_k", sizeof(struct pp_top_k_plan),
                                                  .flags = PARPRIM_DESCENDING};

static bool gives_positions(const struct top_k *top)
{
    return top->base.flags & PARPRIM_INDICES;
}

static parprim_status plan_selector(struct top_k *top, size_t *bytes)
{
    parprim_plan *base = &top->base;
    parprim_plan *inner = NULL;
    PP_TRY(pp_plan_start_inner(base, &inner, &selector_kind, base->max_count, base->flags));
    struct pp_top_k_plan *selector = top->selector = (struct pp_top_k_plan *)inner;
    selector->key = top->key;
    selector->keys_alone = top->value_bytes == 0;
    selector->index_bytes = top->position_bytes;
    selector->max_k = pp_min(top->max_k, top->max_length);
    selector->max_length = top->max_length;
    selector->max_rows = top->max_rows;
    if (!gives_positions(top))
        pp_add_part(bytes, selector->max_k * top->max_rows * top->position_bytes);
    return base->context->backend->plan_top_k(selector);
}

/* It gives the sorted keys if they are alone, and otherwise only their positions. */
static parprim_status plan_sorter(struct top_k *top, size_t *bytes)
{
    const bool alone = top->value_bytes == 0;
    struct pp_sort_spec spec =
        pp_whole_key_spec(top->key, alone ? 0 : top->position_bytes, top->max_length);
    spec.form = PP_ROWS;
    spec.max_runs = top->max_rows;
    pp_add_part(bytes, top->base.max_count * (alone ? pp_types[top->key].bytes : spec.value_bytes));
    return pp_plan_inner_sorter(&top->base, &top->sorter, &spec,
                                top->base.flags | (alone ? 0U : PARPRIM_INDICES), !alone);
}

static parprim_status plan_top_k(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, parprim_type key, size_t value_bytes,
                                 struct sizes most, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &top_k_kind, 0, flags));
    PP_TRY(pp_limit_rows(*plan, most.length, most.rows));
    PP_TRY(pp_check_pair_types(*plan, key, value_bytes, most.length));
    struct top_k *top = (struct top_k *)*plan;
    top->key = key;
    top->value_bytes = value_bytes;
    top->position_bytes = gives_positions(top) ? value_bytes : pp_position_bytes(most.length);
    top->max_k = most.k;
    top->max_length = most.length;
    top->max_rows = most.rows;
    if (most.k == 0) { /* no call has anything to do */
        pp_describe(&top->base, "top-k of no keys");
        return PARPRIM_OK;
    }

    const bool selects = key != PARPRIM_U128 && top->base.max_count > 0 &&
                         context->backend->selects_top_k(pp_min(most.k, most.length), most.length);
    PP_TRY(selects ? plan_selector(top, &top->inner_at) : plan_sorter(top, &top->inner_at));
    const parprim_plan *inner = selects ? &top->selector->base : &top->sorter->base;
    top->base.workspace_bytes = top->inner_at + inner->workspace_bytes;
    pp_describe(&top->base, "%s%.240s", selects ? "" : "top-k from a ", inner->description);
    return pp_plan_inner_permute(&top->base, &top->permute,
                                 pp_max(pp_types[key].bytes, value_bytes));
}

parprim_status parprim_plan_top_k(parprim_context *context, parprim_plan **plan, parprim_type key,
                                  size_t value_bytes, size_t max_k, size_t max_length,
                                  size_t max_rows, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct sizes most = {.k = max_k, .length = max_length, .rows = max_rows};
    const parprim_status status = plan_top_k(&call, context, plan, key, value_bytes, most, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* Fills `out` with k items of each row of `items.in`. */
static parprim_status take(const struct top_k *top, void *out, struct pp_permutation items,
                           size_t item_bytes, struct sizes sizes, void *stream)
{
    const struct pp_shape shape = {.length = sizes.k, .rows = sizes.rows};
    items.out = out;
    items.out_pitch = sizes.k;
    items.item_bytes = items.in_item_bytes = item_bytes;
    items.index_bytes = top->position_bytes;
    items.indexed_length = sizes.length;
    return top->permute->run(top->permute, &items, &shape, stream);
}

static parprim_status gather_outputs(const struct top_k *top, const struct pp_pairs *data,
                                     const void *positions, size_t position_pitch,
                                     struct sizes sizes, void *stream)
{
    struct pp_permutation items = {.in = data->keys_in,
                                   .indices = positions,
                                   .in_pitch = sizes.pitch,
                                   .index_pitch = position_pitch};
    if (data->keys_out)
        PP_TRY(take(top, data->keys_out, items, pp_types[top->key].bytes, sizes, stream));
    if (gives_positions(top) || top->value_bytes == 0)
        return PARPRIM_OK;
    items.in = data->values_in;
    return take(top, data->values_out, items, top->value_bytes, sizes, stream);
}

static parprim_status by_selecting(const struct top_k *top, const struct pp_pairs *data,
                                   struct sizes sizes, void *stream)
{
    void *positions = gives_positions(top) ? data->values_out : top->base.workspace;
    const struct pp_top_k_arrays arrays = {positions,    data->keys_in, sizes.k,
                                           sizes.length, sizes.rows,    sizes.pitch};
    pp_plan_lend(&top->base, &top->selector->base, top->inner_at);
    PP_TRY(top->selector->run(top->selector, &arrays, stream));
    return gather_outputs(top, data, positions, sizes.k, sizes, stream);
}

static parprim_status by_sorting(const struct top_k *top, const struct pp_pairs *data,
                                 struct sizes sizes, void *stream)
{
    void *sorted = top->base.workspace;
    const bool alone = top->value_bytes == 0;
    const struct pp_shape shape = {.length = sizes.length, .rows = sizes.rows};
    struct pp_sort_arrays arrays = pp_pitched_arrays(alone ? sorted : NULL, alone ? NULL : sorted,
                                                     data->keys_in, NULL, sizes.length);
    arrays.keys_in_pitch = sizes.pitch;
    pp_plan_lend(&top->base, &top->sorter->base, top->inner_at);
    PP_TRY(pp_sorter_run(top->sorter, &arrays, &shape, stream));

    const struct pp_permutation firsts = {.in = sorted, .in_pitch = sizes.length};
    if (alone)
        return take(top, data->keys_out, firsts, pp_types[top->key].bytes, sizes, stream);
    if (gives_positions(top))
        PP_TRY(take(top, data->values_out, firsts, top->position_bytes, sizes, stream));
    return gather_outputs(top, data, sorted, sizes.length, sizes, stream);
}

static parprim_status run_top_k(struct pp_call *call, parprim_plan *plan, struct pp_pairs *data,
                                struct sizes sizes, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &top_k_kind));
    const struct top_k *top = (const struct top_k *)plan;
    size_t span = 0;
    PP_TRY(pp_check_planned("k", sizes.k, top->max_k));
    PP_TRY(pp_check_planned("length", sizes.length, top->max_length));
    PP_TRY(pp_check_planned("rows", sizes.rows, top->max_rows));
    if (sizes.k > sizes.length)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "k %zu is above length %zu", sizes.k, sizes.length);
    PP_TRY(pp_check_pitch(sizes.length, sizes.rows, sizes.pitch, &span));
    data->out_count = sizes.k * sizes.rows;
    data->in_count = data->out_count ? span : 0;
    PP_TRY(pp_plan_enter(call, plan, &top_k_kind, data->out_count, stream));

    struct pp_array arrays[PP_PAIR_ARRAYS];
    pp_list_pair_arrays(arrays, plan, top->key, top->value_bytes, data);
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    if (data->out_count == 0)
        return PARPRIM_OK;
    return (top->selector ? by_selecting : by_sorting)(top, data, sizes, stream);
}

parprim_status parprim_top_k(parprim_plan *plan, void *keys_out, void *values_out,
                             const void *keys_in, const void *values_in, size_t k, size_t length,
                             size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_pairs data = {keys_out, values_out, keys_in, values_in, .may_be_in_place = false};
    const struct sizes sizes = {k, length, rows, pitch};
    return pp_call_end(&call, run_top_k(&call, plan, &data, sizes, stream));
}
