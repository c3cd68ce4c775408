/* parprim_sort() as a primitive of pairs.h. */
#include "tests/sort/pairs.h"

static parprim_status plan_sort(const struct pairs *pairs, parprim_plan **plan)
{
    const struct kind *kind = &pairs->kind;
    if (kind->end_bit)
        return parprim_plan_sort_bits(case_context(), plan, kind->key, kind->value_bytes,
                                      kind->begin_bit, kind->end_bit, pairs->limits.length,
                                      kind->flags);
    return parprim_plan_sort(case_context(), plan, kind->key, kind->value_bytes,
                             pairs->limits.length, kind->flags);
}

static parprim_status run_sort(const struct pairs *pairs, parprim_plan *plan,
                               const struct pointers *at)
{
    return parprim_sort(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                        pairs->shape.length, case_stream());
}

static size_t solve_sort(struct pairs *pairs)
{
    reference_argsort(&pairs->order, pairs->sources, pairs->keys.in.items, 0,
                      pairs_live_count(pairs));
    return pairs->shape.length;
}

const struct primitive plain_sort = {"sort", true, plan_sort, run_sort, solve_sort};
