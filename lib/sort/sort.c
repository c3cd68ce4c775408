/* Entry points of the sorts: of an array, of its segments, and of rows. */
#include "lib/sort/pairs.h"
#include "lib/sort/sorter.h"

enum { SORT_FLAGS = PARPRIM_DESCENDING | PARPRIM_INDICES };

static const struct pp_plan_kind array_kind = {"sort", sizeof(struct pp_sorter),
                                               .flags = SORT_FLAGS};
static const struct pp_plan_kind segments_kind = {
    "sort_segments", sizeof(struct pp_sorter), SORT_FLAGS | PARPRIM_INDEX_64,
    .refuses_count_source = true, .notes_faults = true};
static const struct pp_plan_kind rows_kind = {"sort_rows", sizeof(struct pp_sorter), SORT_FLAGS,
                                              .refuses_count_source = true};

static parprim_status plan_sorter(parprim_plan *plan, const struct pp_sort_spec *spec)
{
    return pp_sorter_plan((struct pp_sorter *)plan, spec, plan->flags & PARPRIM_INDICES);
}

static parprim_status plan_array(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, parprim_type key, size_t value_bytes,
                                 size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &array_kind, max_count, flags));
    PP_TRY(pp_check_pair_types(*plan, key, value_bytes, max_count));
    const struct pp_sort_spec spec = pp_whole_key_spec(key, value_bytes, max_count);
    return plan_sorter(*plan, &spec);
}

parprim_status parprim_plan_sort(parprim_context *context, parprim_plan **plan, parprim_type key,
                                 size_t value_bytes, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_array(&call, context, plan, key, value_bytes, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status plan_bits(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                const struct pp_sort_spec *spec, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &array_kind, spec->max_length, flags));
    PP_TRY(pp_check_pair_types(*plan, spec->key, spec->value_bytes, spec->max_length));
    if (pp_types[spec->key].is_float)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "key is %s; a range of bits needs an integer",
                       pp_types[spec->key].name);
    PP_TRY(pp_check_bit_range(spec->key, spec->begin_bit, spec->end_bit));
    return plan_sorter(*plan, spec);
}

parprim_status parprim_plan_sort_bits(parprim_context *context, parprim_plan **plan,
                                      parprim_type key, size_t value_bytes, unsigned begin_bit,
                                      unsigned end_bit, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_spec spec = {key, begin_bit, end_bit, value_bytes, PP_ARRAY, max_count, 1};
    return pp_call_end(&call, pp_plan_finish(plan, plan_bits(&call, context, plan, &spec, flags)));
}

static parprim_status plan_segments(struct pp_call *call, parprim_context *context,
                                    parprim_plan **plan, parprim_type key, size_t value_bytes,
                                    size_t max_count, size_t max_segments, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &segments_kind, max_count, flags));
    PP_TRY(pp_check_count("max_segments", max_segments));
    PP_TRY(pp_check_pair_types(*plan, key, value_bytes, max_count));
    struct pp_sort_spec spec = pp_whole_key_spec(key, value_bytes, max_count);
    spec.form = PP_SEGMENTS;
    spec.max_runs = max_segments;
    return plan_sorter(*plan, &spec);
}

parprim_status parprim_plan_sort_segments(parprim_context *context, parprim_plan **plan,
                                          parprim_type key, size_t value_bytes, size_t max_count,
                                          size_t max_segments, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_segments(&call, context, plan, key, value_bytes, max_count, max_segments, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status plan_rows(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type key, size_t value_bytes, size_t max_length,
                                size_t max_rows, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &rows_kind, 0, flags));
    PP_TRY(pp_limit_rows(*plan, max_length, max_rows));
    PP_TRY(pp_check_pair_types(*plan, key, value_bytes, max_length));
    struct pp_sort_spec spec = pp_whole_key_spec(key, value_bytes, max_length);
    spec.form = PP_ROWS;
    spec.max_runs = max_rows;
    return plan_sorter(*plan, &spec);
}

parprim_status parprim_plan_sort_rows(parprim_context *context, parprim_plan **plan,
                                      parprim_type key, size_t value_bytes, size_t max_length,
                                      size_t max_rows, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_rows(&call, context, plan, key, value_bytes, max_length, max_rows, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* Each array spans `span` items, which are 0 if there is nothing to sort. Offsets may then be NULL,
 * and are otherwise checked all the same. */
static parprim_status check_and_sort(const struct pp_sorter *sorter,
                                     const struct pp_sort_arrays *data,
                                     const struct pp_shape *shape, size_t span, void *stream)
{
    const struct pp_pairs pairs = {
        data->keys_out, data->values_out,       data->keys_in, data->values_in, span,
        span,           .may_be_in_place = true};
    const size_t offsets = shape->segments ? shape->segments + 1 : 0;
    struct pp_array arrays[] = {[PP_PAIR_ARRAYS] = {"offsets", shape->offsets, offsets,
                                                    shape->offset_bytes, .optional = !span}};
    pp_list_pair_arrays(arrays, &sorter->base, sorter->spec.key, sorter->spec.value_bytes, &pairs);
    PP_TRY(pp_plan_check_arrays(&sorter->base, arrays, PP_LENGTH(arrays)));
    return span || (offsets && shape->offsets) ? pp_sorter_run(sorter, data, shape, stream)
                                               : PARPRIM_OK;
}

static parprim_status sort_array(struct pp_call *call, parprim_plan *plan,
                                 const struct pp_sort_arrays *data, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &array_kind, count, stream));
    const struct pp_shape shape = {.length = count, .rows = 1};
    return check_and_sort((const struct pp_sorter *)plan, data, &shape, count, stream);
}

parprim_status parprim_sort(parprim_plan *plan, void *keys_out, void *values_out,
                            const void *keys_in, const void *values_in, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_arrays data =
        pp_pitched_arrays(keys_out, values_out, keys_in, values_in, count);
    return pp_call_end(&call, sort_array(&call, plan, &data, count, stream));
}

static parprim_status sort_segments(struct pp_call *call, parprim_plan *plan,
                                    const struct pp_sort_arrays *data, const void *offsets,
                                    size_t count, size_t segments, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &segments_kind, count, stream));
    const struct pp_sorter *sorter = (const struct pp_sorter *)plan;
    PP_TRY(pp_check_planned("segments", segments, sorter->spec.max_runs));
    const struct pp_shape shape = {count, 1, offsets, segments,
                                   .offset_bytes = pp_index_bytes(plan)};
    return check_and_sort(sorter, data, &shape, segments ? count : 0, stream);
}

parprim_status parprim_sort_segments(parprim_plan *plan, void *keys_out, void *values_out,
                                     const void *keys_in, const void *values_in,
                                     const void *offsets, size_t count, size_t segments,
                                     void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_arrays data =
        pp_pitched_arrays(keys_out, values_out, keys_in, values_in, count);
    return pp_call_end(&call, sort_segments(&call, plan, &data, offsets, count, segments, stream));
}

static parprim_status sort_rows(struct pp_call *call, parprim_plan *plan,
                                const struct pp_sort_arrays *data, size_t length, size_t rows,
                                void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &rows_kind));
    const struct pp_sorter *sorter = (const struct pp_sorter *)plan;
    size_t span = 0;
    PP_TRY(pp_check_planned("length", length, sorter->spec.max_length));
    PP_TRY(pp_check_planned("rows", rows, sorter->spec.max_runs));
    PP_TRY(pp_check_pitch(length, rows, data->keys_in_pitch, &span));
    PP_TRY(pp_plan_enter(call, plan, &rows_kind, length * rows, stream));
    const struct pp_shape shape = {.length = length, .rows = rows};
    return check_and_sort(sorter, data, &shape, span, stream);
}

parprim_status parprim_sort_rows(parprim_plan *plan, void *keys_out, void *values_out,
                                 const void *keys_in, const void *values_in, size_t length,
                                 size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_arrays data =
        pp_pitched_arrays(keys_out, values_out, keys_in, values_in, pitch);
    return pp_call_end(&call, sort_rows(&call, plan, &data, length, rows, stream));
}
