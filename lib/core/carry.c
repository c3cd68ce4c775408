/* The setters of the initial value and the total. */
#include "lib/core/carry.h"

#include "lib/core/plan.h"

void pp_list_carry_arrays(struct pp_array *arrays, const struct pp_carry *carry)
{
    arrays[PP_INITIAL] =
        (struct pp_array){"initial", carry->initial, 1, carry->initial_bytes, .optional = true};
    arrays[PP_TOTAL_OUT] = (struct pp_array){"total_out",
                                             carry->total_out,
                                             1,
                                             carry->total_bytes,
                                             .written = true,
                                             .optional = true,
                                             .alias = &arrays[PP_INITIAL]};
}

static parprim_status check_setting(struct pp_call *call, const parprim_plan *plan, int which,
                                    const void *pointer)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    struct pp_array arrays[PP_CARRY_ARRAYS];
    pp_list_carry_arrays(arrays, &plan->carry);
    arrays[which].pointer = pointer;
    if (arrays[which].item_bytes == 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "plan is for %s, which takes no %s",
                       plan->kind->name, which == PP_INITIAL ? "initial value" : "total_out");
    PP_TRY(pp_call_enter(call, plan->context));
    return pp_check_arrays(plan->context, &arrays[which], 1, false);
}

parprim_status parprim_plan_set_initial(parprim_plan *plan, const void *initial)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = check_setting(&call, plan, PP_INITIAL, initial);
    if (status == PARPRIM_OK)
        plan->carry.initial = initial;
    return pp_call_end(&call, status);
}

parprim_status parprim_plan_set_total_out(parprim_plan *plan, void *total_out)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = check_setting(&call, plan, PP_TOTAL_OUT, total_out);
    if (status == PARPRIM_OK)
        plan->carry.total_out = total_out;
    return pp_call_end(&call, status);
}
