/* Entry points of merge. */
#include "lib/sort/merge/merge.h"

#include "lib/sort/pairs.h"

static const struct pp_plan_kind merge_kind = {"merge", sizeof(struct pp_merge_plan),
                                               PARPRIM_DESCENDING | PARPRIM_INDICES,
                                               .refuses_count_source = true, .notes_faults = true};

static parprim_status plan_merge(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, parprim_type key, size_t value_bytes,
                                 size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &merge_kind, max_count, flags));
    PP_TRY(pp_check_pair_types(*plan, key, value_bytes, max_count));
    struct pp_merge_plan *merge = (struct pp_merge_plan *)*plan;
    merge->key = key;
    merge->value_bytes = value_bytes;
    return context->backend->plan_merge(merge);
}

parprim_status parprim_plan_merge(parprim_context *context, parprim_plan **plan, parprim_type key,
                                  size_t value_bytes, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_merge(&call, context, plan, key, value_bytes, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status check_arrays(const struct pp_merge_plan *merge,
                                   const struct pp_merge_arrays *data)
{
    const struct pp_pairs with_a = {data->keys_out,
                                    data->values_out,
                                    data->a.keys,
                                    data->a.values,
                                    data->a.count + data->b.count,
                                    .in_count = data->a.count};
    struct pp_array arrays[PP_PAIR_ARRAYS + 2];
    pp_list_pair_arrays(arrays, &merge->base, merge->key, merge->value_bytes, &with_a);
    const struct pp_array *keys_a = &arrays[PP_KEYS_IN], *values_a = &arrays[PP_VALUES_IN];
    const size_t b_values = merge->base.flags & PARPRIM_INDICES ? 0 : data->b.count;
    arrays[PP_KEYS_IN].name = "keys_a";
    arrays[PP_VALUES_IN].name = "values_a";
    arrays[PP_PAIR_ARRAYS] = (struct pp_array){"keys_b", data->b.keys, data->b.count,
                                               keys_a->item_bytes, .alignment = keys_a->alignment};
    arrays[PP_PAIR_ARRAYS + 1] =
        (struct pp_array){"values_b", data->b.values, b_values, values_a->item_bytes,
                          .alignment = values_a->alignment};
    return pp_plan_check_arrays(&merge->base, arrays, PP_LENGTH(arrays));
}

static parprim_status run_merge(struct pp_call *call, parprim_plan *plan,
                                const struct pp_merge_arrays *data, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &merge_kind));
    if (data->a.count > plan->max_count || data->b.count > plan->max_count - data->a.count)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "count_a %zu plus count_b %zu is above the plan's max_count of %zu",
                       data->a.count, data->b.count, plan->max_count);
    const size_t count = data->a.count + data->b.count;
    const struct pp_merge_plan *merge = (const struct pp_merge_plan *)plan;
    PP_TRY(pp_plan_enter(call, plan, &merge_kind, count, stream));
    PP_TRY(check_arrays(merge, data));
    return count ? merge->run(merge, data, stream) : PARPRIM_OK;
}

parprim_status parprim_merge(parprim_plan *plan, void *keys_out, void *values_out,
                             const void *keys_a, const void *values_a, const void *keys_b,
                             const void *values_b, size_t count_a, size_t count_b, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_merge_arrays data = {
        keys_out, values_out, {keys_a, values_a, count_a}, {keys_b, values_b, count_b}};
    return pp_call_end(&call, run_merge(&call, plan, &data, stream));
}
