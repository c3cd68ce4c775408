/* Entry points of the string sort. */
#include "lib/text/text.h"

static const struct pp_plan_kind strings_kind = {"sort_strings", sizeof(struct pp_string_plan),
                                                 .flags = PARPRIM_TERMINATOR_BY_VALUE};

struct arrays {
    void *starts_out;
    const void *starts_in;
    const void *text;
    size_t count, text_count;
};

static parprim_status plan_strings(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, parprim_type unit, size_t max_count,
                                   unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &strings_kind, max_count, flags));
    PP_TRY(pp_check_type("unit", unit));
    if (unit != PARPRIM_U8 && unit != PARPRIM_U32)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "unit is %s; strings are made of U8 or U32",
                       pp_types[unit].name);
    struct pp_string_plan *strings = (struct pp_string_plan *)*plan;
    strings->unit_bytes = pp_types[unit].bytes;
    return context->backend->plan_strings(strings);
}

parprim_status parprim_plan_sort_strings(parprim_context *context, parprim_plan **plan,
                                         parprim_type unit, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_strings(&call, context, plan, unit, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status sort_strings(const struct pp_string_plan *plan, const struct arrays *data,
                                   unsigned terminator, void *stream)
{
    const parprim_plan *base = &plan->text.base;
    const uint64_t each_unit = UINT64_MAX / (UINT64_MAX >> (64 - 8 * plan->unit_bytes));
    const bool by_value = base->flags & PARPRIM_TERMINATOR_BY_VALUE;
    const struct pp_strings strings = {
        .starts_out = data->starts_out,
        .starts_in = data->starts_in,
        .text = {.first = data->text,
                 .bytes = data->text_count * plan->unit_bytes,
                 .unit_bytes = plan->unit_bytes,
                 .each_unit = each_unit,
                 .terminators = each_unit * terminator,
                 .lowered = by_value ? 0 : PP_EACH_BYTE * terminator},
        .count = {data->count, base->count_source},
    };
    return plan->run(plan, &strings, stream);
}

static parprim_status run_strings(struct pp_call *call, parprim_plan *plan,
                                  const struct arrays *data, unsigned terminator, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &strings_kind, data->count, stream));
    PP_TRY(pp_check_count("text_count", data->text_count));
    if (terminator > UINT8_MAX)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "terminator %u is not a byte", terminator);
    const struct pp_string_plan *strings = (const struct pp_string_plan *)plan;
    const struct pp_array arrays[] = {
        {"starts_out", data->starts_out, data->count, sizeof(uint32_t), .written = true,
         .alias = &arrays[1]},
        {"starts_in", data->starts_in, data->count, sizeof(uint32_t), .written = false},
        {"text", data->text, data->count ? data->text_count : 0, strings->unit_bytes,
         .is_bound = true},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return data->count ? sort_strings(strings, data, terminator, stream) : PARPRIM_OK;
}

parprim_status parprim_sort_strings(parprim_plan *plan, void *starts_out, const void *starts_in,
                                    const void *text, unsigned terminator, size_t count,
                                    size_t text_count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct arrays data = {starts_out, starts_in, text, count, text_count};
    return pp_call_end(&call, run_strings(&call, plan, &data, terminator, stream));
}
