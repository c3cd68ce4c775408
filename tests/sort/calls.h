/* The calls of the sort family behind one signature, each with a set of valid arguments. */
#ifndef TESTS_CALLS_H
#define TESTS_CALLS_H

#include "tests/sort/planners.h"

enum { MAX_ARRAYS = 6, MAX_SIZES = 4, MAX_ARRAY_BYTES = 800 };

/* The arrays and the sizes are each in the order of the call's declaration. */
struct arguments {
    parprim_plan *plan;
    void *arrays[MAX_ARRAYS];
    size_t sizes[MAX_SIZES];
    void *stream;
};

struct call {
    const char *name;
    enum planner_id planner;
    bool takes_count_source;
    parprim_status (*make)(const struct arguments *arguments);
    const struct request *request;
    struct array_rule {
        const char *name; /* NULL after the last */
        size_t bytes;     /* from its first item's start to its last one's end */
        size_t alignment;
        bool written, optional;
        const char *may_equal;
    } arrays[MAX_ARRAYS + 1];
    struct size_rule {
        const char *name; /* NULL after the last */
        size_t value;
        bool is_planned; /* the plan allows no more */
    } sizes[MAX_SIZES + 1];
};

enum call_id {
    CALL_SORT,
    CALL_SORT_SEGMENTS,
    CALL_SORT_ROWS,
    CALL_TOP_K,
    CALL_TOP_K_SEGMENTS,
    CALL_MULTISPLIT,
    CALL_MULTISPLIT_BITS,
    CALL_MERGE,
    CALL_SEARCH,
    CALL_GATHER,
    CALL_SCATTER,
    CALL_COUNT
};

extern const struct call calls[CALL_COUNT];

#endif
