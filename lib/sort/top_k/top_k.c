/* Entry points of top-k. The back end selects keys and their positions, in the order of the input.
 * An inner sort orders those, and a gather fetches any values. */
#include "lib/sort/top_k/top_k.h"

#include "lib/sort/pairs.h"
#include "lib/sort/sorter.h"

enum { TOP_K_FLAGS = PARPRIM_DESCENDING | PARPRIM_INDICES | PARPRIM_UNSORTED | PARPRIM_KTH_ONLY };

struct top_k {
    parprim_plan base;
    size_t value_bytes, max_k;

    struct pp_top_k_plan *selector;
    struct pp_sorter *sorter;        /* NULL if no call needs one */
    struct pp_permute_plan *permute; /* likewise */
    size_t keys_at, inner_at;        /* in the workspace, which begins with any positions */
};

static const struct pp_plan_kind rows_kind = {"top_k", sizeof(struct top_k), .flags = TOP_K_FLAGS};
static const struct pp_plan_kind segments_kind = {
    "top_k_segments", sizeof(struct top_k), TOP_K_FLAGS | PARPRIM_INDEX_64,
    .refuses_count_source = true, .notes_faults = true};
static const struct pp_plan_kind selector_kind = {"top_k", sizeof(struct pp_top_k_plan),
                                                  .flags = PARPRIM_KTH_ONLY};

static bool gives_positions(const struct top_k *top)
{
    return top->base.flags & PARPRIM_INDICES;
}

static bool gathers_values(const struct top_k *top)
{
    return top->value_bytes > 0 && !gives_positions(top);
}

static bool is_sorted(const struct top_k *top)
{
    return !(top->base.flags & (PARPRIM_UNSORTED | PARPRIM_KTH_ONLY));
}

/* The places that an output has for each row. */
static size_t width_of(const struct top_k *top, size_t k)
{
    return top->base.flags & PARPRIM_KTH_ONLY ? pp_min(k, 1) : k;
}

static parprim_status check_places(const char *k_name, size_t width, const char *rows_name,
                                   size_t rows)
{
    if (rows > 0 && width > PP_MAX_COUNT / rows)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s %zu times %s %zu is above the limit of %zu",
                       k_name, width, rows_name, rows, PP_MAX_COUNT);
    return PARPRIM_OK;
}

static parprim_status plan_sorter(struct top_k *top)
{
    const struct pp_top_k_plan *selector = top->selector;
    struct pp_sort_spec spec =
        pp_whole_key_spec(selector->key, selector->position_bytes, selector->max_k);
    spec.form = selector->max_rows > 1 ? PP_ROWS : PP_ARRAY;
    spec.max_runs = selector->max_rows;
    return pp_plan_inner_sorter(&top->base, &top->sorter, &spec,
                                top->base.flags & PARPRIM_DESCENDING, false);
}

/* The selector and the sorter take turns with their part of the workspace. */
static parprim_status plan_parts(struct top_k *top, parprim_type key, size_t value_bytes,
                                 size_t max_k, size_t max_length, size_t max_rows)
{
    parprim_plan *base = &top->base, *inner = NULL;
    PP_TRY(pp_check_pair_types(base, key, value_bytes, max_length));
    top->value_bytes = value_bytes;
    top->max_k = max_k;
    const size_t width = width_of(top, pp_min(max_k, max_length));
    PP_TRY(check_places("max_k", width, "max_segments", max_rows));

    PP_TRY(pp_plan_start_inner(base, &inner, &selector_kind, base->max_count, base->flags));
    struct pp_top_k_plan *selector = top->selector = (struct pp_top_k_plan *)inner;
    selector->key = key;
    /* A position of all ones must lie past the input, for the gather to skip it. */
    selector->position_bytes =
        gathers_values(top) ? pp_position_bytes(max_length + 1) : value_bytes;
    selector->max_k = max_rows ? pp_min(max_k, max_length) : 0;
    selector->max_length = max_length;
    selector->max_rows = max_rows;
    selector->has_offsets = base->kind == &segments_kind;
    PP_TRY(base->context->backend->plan_top_k(selector));
    if (is_sorted(top) && selector->max_k > selector->sorted_k)
        PP_TRY(plan_sorter(top));
    if (gathers_values(top))
        PP_TRY(pp_plan_inner_permute(base, &top->permute, value_bytes));

    if (top->sorter || top->permute)
        pp_add_part(&top->inner_at, width * max_rows * selector->position_bytes);
    if (top->sorter)
        top->keys_at = pp_add_part(&top->inner_at, width * max_rows * pp_types[key].bytes);
    base->workspace_bytes =
        top->inner_at +
        pp_max(inner->workspace_bytes, top->sorter ? top->sorter->base.workspace_bytes : 0);
    pp_describe(base, "%.200s%s", inner->description,
                top->sorter ? ", and a sort of the results" : "");
    return PARPRIM_OK;
}

static parprim_status plan_rows(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type key, size_t value_bytes, size_t max_k,
                                size_t max_length, size_t max_rows, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &rows_kind, 0, flags));
    PP_TRY(pp_limit_rows(*plan, max_length, max_rows));
    return plan_parts((struct top_k *)*plan, key, value_bytes, max_k, max_length, max_rows);
}

parprim_status parprim_plan_top_k(parprim_context *context, parprim_plan **plan, parprim_type key,
                                  size_t value_bytes, size_t max_k, size_t max_length,
                                  size_t max_rows, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_rows(&call, context, plan, key, value_bytes, max_k, max_length, max_rows, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status plan_segments(struct pp_call *call, parprim_context *context,
                                    parprim_plan **plan, parprim_type key, size_t value_bytes,
                                    size_t max_k, size_t max_count, size_t max_segments,
                                    unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &segments_kind, max_count, flags));
    PP_TRY(pp_check_count("max_segments", max_segments));
    return plan_parts((struct top_k *)*plan, key, value_bytes, max_k, max_count, max_segments);
}

parprim_status parprim_plan_top_k_segments(parprim_context *context, parprim_plan **plan,
                                           parprim_type key, size_t value_bytes, size_t max_k,
                                           size_t max_count, size_t max_segments, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_segments(&call, context, plan, key, value_bytes, max_k,
                                                max_count, max_segments, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* The count source limits the input's rows, and not those of the results. */
static void lend(const struct top_k *top, parprim_plan *inner)
{
    pp_plan_lend(&top->base, inner, top->inner_at);
    inner->count_source = NULL;
}

/* Short rows were padded. They are sorted in the workspace, so that the padding reaches no output.
 */
static parprim_status sort_selected(const struct top_k *top, struct pp_top_k_call *selected,
                                    const struct pp_top_k_call *wanted, void *stream)
{
    const struct pp_top_k_column keys = selected->keys_out, positions = selected->positions_out;
    struct pp_sort_arrays arrays =
        pp_pitched_arrays(keys.items, positions.items, keys.items, positions.items, keys.pitch);
    if (!keys.is_padded && wanted->keys_out.items)
        arrays.keys_out = wanted->keys_out.items;
    if (!keys.is_padded && wanted->positions_out.items)
        arrays.values_out = wanted->positions_out.items;
    const struct pp_shape shape = {.length = wanted->k, .rows = wanted->rows};
    lend(top, &top->sorter->base);
    PP_TRY(pp_sorter_run(top->sorter, &arrays, &shape, stream));
    return keys.is_padded
               ? top->selector->copy_given(top->selector, wanted, keys, positions, stream)
               : PARPRIM_OK;
}

static parprim_status gather_values(const struct top_k *top, const struct pp_pairs *data,
                                    const struct pp_top_k_call *selected, size_t out_pitch,
                                    void *stream)
{
    const struct pp_permutation values = {
        .out = data->values_out,
        .in = data->values_in,
        .indices = selected->positions_out.items,
        .out_pitch = out_pitch,
        .in_pitch = selected->pitch,
        .index_pitch = selected->positions_out.pitch,
        .item_bytes = top->value_bytes,
        .in_item_bytes = top->value_bytes,
        .index_bytes = selected->position_bytes,
        .indexed_length = selected->length.limit,
    };
    const struct pp_shape shape = {.length = values.index_pitch, .rows = selected->rows};
    lend(top, &top->permute->base);
    return top->permute->run(top->permute, &values, &shape, stream);
}

/* `wanted` has the caller's sizes and offsets. */
static parprim_status run(const struct top_k *top, const struct pp_pairs *data,
                          struct pp_top_k_call wanted, void *stream)
{
    const parprim_plan *base = &top->base;
    struct pp_top_k_plan *selector = top->selector;
    const size_t out_pitch = width_of(top, wanted.k);
    wanted.keys = data->keys_in;
    wanted.keys_out = (struct pp_top_k_column){data->keys_out, .pitch = out_pitch};
    wanted.positions_out = (struct pp_top_k_column){gives_positions(top) ? data->values_out : NULL,
                                                    .pitch = out_pitch};
    wanted.order = pp_sort_order(selector->key, base->flags & PARPRIM_DESCENDING);
    wanted.position_bytes = (uint32_t)selector->position_bytes;
    wanted.by_value = top->value_bytes > 0;
    wanted.kth_only = base->flags & PARPRIM_KTH_ONLY;
    if (wanted.k > wanted.length.limit)
        wanted.k = wanted.kth_only ? 0 : wanted.length.limit;
    if (wanted.k == 0)
        return selector->run(selector, &wanted, stream);

    struct pp_top_k_call selected = wanted;
    const size_t width = width_of(top, wanted.k);
    const bool is_ragged = wanted.offsets || wanted.length.source;
    const bool needs_sorter = is_sorted(top) && wanted.k > selector->sorted_k;
    selected.sorts = is_sorted(top) && !needs_sorter;
    if (needs_sorter)
        selected.keys_out =
            (struct pp_top_k_column){pp_part(base->workspace, top->keys_at), width, is_ragged};
    if (gathers_values(top) || (needs_sorter && gives_positions(top)))
        selected.positions_out = (struct pp_top_k_column){base->workspace, width, is_ragged};

    lend(top, &selector->base);
    PP_TRY(selector->run(selector, &selected, stream));
    if (needs_sorter)
        PP_TRY(sort_selected(top, &selected, &wanted, stream));
    return gathers_values(top) ? gather_values(top, data, &selected, out_pitch, stream)
                               : PARPRIM_OK;
}

static parprim_status run_rows(struct pp_call *call, parprim_plan *plan, struct pp_pairs *data,
                               struct pp_top_k_call wanted, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &rows_kind));
    const struct top_k *top = (const struct top_k *)plan;
    const size_t k = wanted.k, length = wanted.length.limit;
    size_t span = 0;
    PP_TRY(pp_check_planned("k", k, top->max_k));
    PP_TRY(pp_check_planned("length", length, top->selector->max_length));
    PP_TRY(pp_check_planned("rows", wanted.rows, top->selector->max_rows));
    if (k > length)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "k %zu is above length %zu", k, length);
    PP_TRY(pp_check_pitch(length, wanted.rows, wanted.pitch, &span));
    data->out_count = width_of(top, k) * wanted.rows;
    data->in_count = data->out_count ? span : 0;
    PP_TRY(pp_plan_enter(call, plan, &rows_kind, data->out_count, stream));

    struct pp_array arrays[PP_PAIR_ARRAYS];
    pp_list_pair_arrays(arrays, plan, top->selector->key, top->value_bytes, data);
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    wanted.length.source = plan->count_source;
    return data->out_count ? run(top, data, wanted, stream) : PARPRIM_OK;
}

parprim_status parprim_top_k(parprim_plan *plan, void *keys_out, void *values_out,
                             const void *keys_in, const void *values_in, size_t k, size_t length,
                             size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_pairs data = {keys_out, values_out, keys_in, values_in, .may_be_in_place = false};
    const struct pp_top_k_call wanted = {
        .length.limit = length, .rows = rows, .pitch = pitch, .k = k};
    return pp_call_end(&call, run_rows(&call, plan, &data, wanted, stream));
}

/* Even if nothing can be given, the offsets are checked and the counts are written. */
static parprim_status run_segments(struct pp_call *call, parprim_plan *plan, struct pp_pairs *data,
                                   struct pp_top_k_call wanted, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &segments_kind));
    const struct top_k *top = (const struct top_k *)plan;
    const size_t count = wanted.length.limit, segments = wanted.rows,
                 width = width_of(top, wanted.k);
    PP_TRY(pp_check_planned("k", wanted.k, top->max_k));
    PP_TRY(pp_check_planned("segments", segments, top->selector->max_rows));
    PP_TRY(check_places("k", width, "segments", segments));
    PP_TRY(pp_plan_enter(call, plan, &segments_kind, count, stream));
    data->out_count = count ? width * segments : 0;
    data->in_count = data->out_count ? count : 0;

    wanted.offset_bytes = (uint32_t)pp_index_bytes(plan);
    wanted.faults = plan->faults;
    struct pp_array arrays[] = {
        [PP_PAIR_ARRAYS] = {"counts_out", wanted.counts_out, segments, wanted.offset_bytes,
                            .written = true, .optional = true},
        {"offsets", wanted.offsets, segments ? segments + 1 : 0, wanted.offset_bytes,
         .optional = count == 0},
    };
    pp_list_pair_arrays(arrays, plan, top->selector->key, top->value_bytes, data);
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return segments ? run(top, data, wanted, stream) : PARPRIM_OK;
}

parprim_status parprim_top_k_segments(parprim_plan *plan, void *keys_out, void *values_out,
                                      void *counts_out, const void *keys_in, const void *values_in,
                                      const void *offsets, size_t k, size_t count, size_t segments,
                                      void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_pairs data = {keys_out, values_out, keys_in, values_in, .may_be_in_place = false};
    const struct pp_top_k_call wanted = {.counts_out = counts_out,
                                         .offsets = offsets,
                                         .length.limit = count,
                                         .rows = segments,
                                         .k = k};
    return pp_call_end(&call, run_segments(&call, plan, &data, wanted, stream));
}
