/* A sort of any keys and values, built from the back end's sort and its permutations. */
#ifndef PP_SORT_SORTER_H
#define PP_SORT_SORTER_H

#include "lib/sort/permute/permute.h"
#include "lib/sort/sort.h"

/* Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
struct pp_sorter {
    parprim_plan base;
    struct pp_sort_spec spec;

    struct pp_sort_plan *sorts[2];   /* U128 keys have one for each half that takes part */
    struct pp_permute_plan *permute; /* NULL if the first sort does it all */
    size_t position_bytes;
    size_t spare_at, sorts_at; /* in the workspace, which begins with any positions */
};

/* With `keys_optional` a run may have no `keys_out`, which takes workspace. */
parprim_status pp_sorter_plan(struct pp_sorter *sorter, const struct pp_sort_spec *spec,
                              bool keys_optional);

parprim_status pp_plan_inner_sorter(parprim_plan *outer, struct pp_sorter **inner,
                                    const struct pp_sort_spec *spec, unsigned flags,
                                    bool keys_optional);

/* The shape is not empty, unless it has offsets to check. */
parprim_status pp_sorter_run(const struct pp_sorter *sorter, const struct pp_sort_arrays *arrays,
                             const struct pp_shape *shape, void *stream);

#endif
