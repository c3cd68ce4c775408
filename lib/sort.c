/* Entry points of sort. */
#include "lib/sort.h"

#include "lib/types.h"

enum { VALUE_ALIGNMENT = 4 };

static const struct pp_plan_kind sort_kind = {"sort", sizeof(struct pp_sort_plan),
                                              PARPRIM_DESCENDING};

static parprim_status plan_sort(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type key, size_t value_bytes, size_t max_count,
                                unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &sort_kind, max_count, flags));
    PP_TRY(pp_check_type("key", key));
    if (key == PARPRIM_U128)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "key U128 is wider than sort's 64 bits");
    if (value_bytes != 0 && value_bytes != 4 && value_bytes != 8)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "value_bytes is %zu; sort takes 0, 4 or 8",
                       value_bytes);

    struct pp_sort_plan *sort = (struct pp_sort_plan *)*plan;
    sort->key = key;
    sort->value_bytes = value_bytes;
    return context->backend->plan_sort(sort);
}

parprim_status parprim_plan_sort(parprim_context *context, parprim_plan **plan, parprim_type key,
                                 size_t value_bytes, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_sort(&call, context, plan, key, value_bytes, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_sort(struct pp_call *call, parprim_plan *plan,
                               const struct pp_sort_arrays *data, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &sort_kind, count));
    const struct pp_sort_plan *sort = (const struct pp_sort_plan *)plan;
    const size_t key_bytes = pp_types[sort->key].bytes;
    const struct pp_array arrays[4] = {
        {"keys_out", data->keys_out, count, key_bytes, .written = true, .alias = &arrays[2]},
        {"values_out", data->values_out, count, sort->value_bytes, VALUE_ALIGNMENT, .written = true,
         .alias = &arrays[3]},
        {"keys_in", data->keys_in, count, key_bytes, .written = false},
        {"values_in", data->values_in, count, sort->value_bytes, VALUE_ALIGNMENT, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return count ? sort->run(sort, data, count, stream) : PARPRIM_OK;
}

parprim_status parprim_sort(parprim_plan *plan, void *keys_out, void *values_out,
                            const void *keys_in, const void *values_in, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_sort_arrays data = {keys_out, values_out, keys_in, values_in};
    return pp_call_end(&call, run_sort(&call, plan, &data, count, stream));
}
