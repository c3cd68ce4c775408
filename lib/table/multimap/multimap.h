/* A multimap, built for both back ends from their sort and their multimap plan. */
#ifndef PP_TABLE_MULTIMAP_MULTIMAP_H
#define PP_TABLE_MULTIMAP_MULTIMAP_H

#include "lib/table/table.h"

/* Every output may be NULL, and `count` 0. */
struct pp_multimap_query {
    uint64_t *per_key_out; /* only without `out_capacity` */
    void *query_indices_out;
    void *values_out;
    uint8_t *found_out;
    uint64_t *count_out;
    const void *keys;
    size_t count, out_capacity;
    bool is_outer;
};

/* Takes the place of the back end's planner. */
parprim_status pp_plan_multimap(parprim_table *table);

parprim_status pp_multimap_answer(parprim_table *table, const struct pp_multimap_query *query,
                                  void *stream);

#endif
