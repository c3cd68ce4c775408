/* The plans of the text family, as the back ends see them. Each is built round a sort of pairs. */
#ifndef PP_TEXT_TEXT_H
#define PP_TEXT_TEXT_H

#include "kernels/text/inverse_bwt.h"
#include "kernels/text/strings.h"
#include "kernels/text/suffixes.h"
#include "lib/sort/inner.h"

enum { PP_TEXT_THREAD_ITEMS = 16 << 10 }; /* the fewest that pay for a CPU thread */

/* Its sort is in place, of keys that carry starts. */
struct pp_text_plan {
    parprim_plan base;
    struct pp_sorter *sorter;
    size_t scratch_at; /* in the workspace: the sort's, and between sorts the plan's */
};

struct pp_suffix_plan {
    struct pp_text_plan text;
    size_t starts_at, ranks_at, counts_at, aggregates_at, array_at; /* the keys come first */

    /* Set by the back end. Only PP_SUFFIX_TRANSFORM may have a count whose limit is 0. */
    size_t aggregates;
    parprim_status (*run)(const struct pp_suffix_plan *plan, enum pp_suffix_step step,
                          struct pp_suffix_arguments *state, void *stream);
};

struct pp_inverse_bwt_plan {
    struct pp_text_plan text;
    struct pp_list_plan *list;
    size_t ranks_at, list_fault_at; /* the links come first */

    /* Set by the back end. The count's limit is never 0. */
    parprim_status (*run)(const parprim_plan *plan, enum pp_inverse_step step,
                          struct pp_inverse_arguments *state, void *stream);
};

struct pp_string_plan {
    struct pp_text_plan text;
    uint32_t unit_bytes;

    /* Set by the back end, which also plans the sort. The count's limit is never 0. */
    parprim_status (*run)(const struct pp_string_plan *plan, const struct pp_strings *strings,
                          void *stream);
};

/* Also checks `max_count`. */
parprim_status pp_text_plan_sort(struct pp_text_plan *plan, parprim_type key, enum pp_form form);

/* For a PP_ARRAY. NULL `starts_in` stands for the keys' positions. */
parprim_status pp_text_sort(const struct pp_text_plan *plan, void *keys, uint32_t *starts_out,
                            const uint32_t *starts_in, struct pp_count count, void *stream);

#endif
