/* Moving items by indices: gather and scatter, and what the sort family builds from them. */
#ifndef PP_SORT_PERMUTE_PERMUTE_H
#define PP_SORT_PERMUTE_PERMUTE_H

#include "lib/core/plan.h"
#include "lib/sort/shape.h"

/* For each position p of each row, or with segments from the first offset up to the last, and with
 * i as the index at p: out[p] = in[i] within that row, or for a scatter out[i] = in[p]. Items have
 * no alignment, `out` overlaps neither input, and pitches are in items. */
struct pp_permutation {
    void *out;
    const void *in;
    const void *indices; /* NULL: i is p, which copies */
    size_t out_pitch, in_pitch, index_pitch;
    size_t item_bytes;
    size_t in_item_bytes;  /* may be more, and then each item's first bytes are taken */
    size_t index_bytes;    /* 4 or 8 */
    size_t indexed_length; /* an i from here on is skipped */
    bool scatters;
};

/* One plan serves every permutation, whatever `max_count`, and takes no workspace. */
struct pp_permute_plan {
    parprim_plan base;
    size_t item_bytes; /* the widest that it is to move */
    /* Indices may repeat, so the back end must keep whole any item that takes several stores.
     * Such a plan only scatters one row, without segments. */
    bool may_mix_items;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_permute_plan *plan,
                          const struct pp_permutation *permutation, const struct pp_shape *shape,
                          void *stream);
};

parprim_status pp_plan_inner_permute(parprim_plan *outer, struct pp_permute_plan **inner,
                                     size_t widest_bytes);

#endif
