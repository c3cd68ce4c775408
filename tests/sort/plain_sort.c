/* parprim_sort() for the rig. */
#include "tests/sort/pairs.h"

static parprim_status plan_sort(const struct rig *rig, parprim_plan **plan)
{
    const struct kind *kind = &rig->kind;
    if (kind->end_bit)
        return parprim_plan_sort_bits(rig->backend->context, plan, kind->key, kind->value_bytes,
                                      kind->begin_bit, kind->end_bit, rig->limits.length,
                                      kind->flags);
    return parprim_plan_sort(rig->backend->context, plan, kind->key, kind->value_bytes,
                             rig->limits.length, kind->flags);
}

static parprim_status run_sort(const struct rig *rig, parprim_plan *plan, const struct pointers *at)
{
    return parprim_sort(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                        rig->shape.length, rig->backend->stream);
}

static size_t solve_sort(struct rig *rig)
{
    reference_argsort(&rig->order, rig->sources, rig->keys.in.items, 0, rig_live_count(rig));
    return rig->shape.length;
}

const struct primitive plain_sort = {"sort", true, plan_sort, run_sort, solve_sort};
