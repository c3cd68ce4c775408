/* The planners of the sort family behind one signature, so that a rule is tested on all of them. */
#ifndef TESTS_PLANNERS_H
#define TESTS_PLANNERS_H

#include "tests/support/rig.h"

enum planner_id {
    SORT,
    SORT_BITS,
    SORT_SEGMENTS,
    SORT_ROWS,
    TOP_K,
    TOP_K_SEGMENTS,
    MULTISPLIT,
    MULTISPLIT_BITS,
    MERGE,
    SEARCH,
    GATHER,
    SCATTER,
    PLANNER_COUNT
};

/* A planner takes the fields that it has arguments for. */
struct request {
    parprim_type key;
    size_t width;     /* of a value or item */
    size_t max_count; /* or length */
    size_t max_runs;  /* segments, rows or buckets */
    size_t max_k;
    unsigned begin_bit, end_bit, flags;
};

/* The names are those of the header, and NULL for an argument that the planner lacks. */
struct planner {
    const char *name, *key, *width, *max_count, *max_runs;
    unsigned flags; /* besides PARPRIM_EXTERNAL_WORKSPACE */
};

extern const struct planner planners[PLANNER_COUNT];

parprim_status make_plan(enum planner_id id, parprim_context *context, parprim_plan **plan,
                         struct request request);

#endif
