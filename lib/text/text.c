/* The sort that the text family's plans are built round. */
#include "lib/text/text.h"

parprim_status pp_text_plan_sort(struct pp_text_plan *plan, parprim_type key, enum pp_form form)
{
    parprim_plan *base = &plan->base;
    if (base->max_count > INT32_MAX)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "max_count %zu is more than %d, the limit of %s's 32-bit indices",
                       base->max_count, INT32_MAX, base->kind->name);
    struct pp_sort_spec spec = pp_whole_key_spec(key, sizeof(uint32_t), base->max_count);
    spec.form = form;
    if (form == PP_SEGMENTS)
        spec.max_runs = base->max_count;
    return pp_plan_inner_sorter(base, &plan->sorter, &spec, 0, false);
}

parprim_status pp_text_sort(const struct pp_text_plan *plan, void *keys, uint32_t *starts_out,
                            const uint32_t *starts_in, struct pp_count count, void *stream)
{
    const struct pp_shape shape = {.length = count.limit, .rows = 1};
    const struct pp_sort_arrays arrays =
        pp_pitched_arrays(keys, starts_out, keys, starts_in, count.limit);
    pp_plan_lend(&plan->base, &plan->sorter->base, plan->scratch_at);
    plan->sorter->base.count_source = count.source;
    return pp_sorter_run(plan->sorter, &arrays, &shape, stream);
}
