/* Entry points of the random stream. */
#include "lib/random/random.h"

static const struct pp_plan_kind random_kind = {"random", sizeof(struct pp_random_plan),
                                                .flags = 0};

parprim_status parprim_plan_random(parprim_context *context, parprim_plan **plan, size_t max_count,
                                   unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    parprim_status status = pp_plan_start(&call, context, plan, &random_kind, max_count, flags);
    if (status == PARPRIM_OK)
        status = context->backend->plan_random((struct pp_random_plan *)*plan);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_random(struct pp_call *call, parprim_plan *plan, uint32_t *out,
                                 uint32_t seed, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &random_kind, count, stream));
    const struct pp_array array = {"out", out, count, sizeof *out, .written = true};
    PP_TRY(pp_plan_check_arrays(plan, &array, 1));
    const struct pp_random_plan *generator = (const struct pp_random_plan *)plan;
    return count ? generator->run(generator, out, seed, count, stream) : PARPRIM_OK;
}

parprim_status parprim_random(parprim_plan *plan, uint32_t *out, uint32_t seed, size_t count,
                              void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_random(&call, plan, out, seed, count, stream));
}
