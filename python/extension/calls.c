/* The library's calls whose arguments are all integers. Each takes them in the order of its C
 * prototype, after those that its macro names. */
#include "binding.h"

#define POINTER(i) words[i].pointer
#define SIZE(i) words[i].size
#define FLAGS(i) (words[i].flags | PARPRIM_EXTERNAL_WORKSPACE)
#define TYPE(i) (parprim_type) words[i].code
#define OP(i) (parprim_op) words[i].code

/* Reads `leading` arguments into `first`, and `own` more into `words`. */
#define READ(leading, own)                                                                         \
    struct word first[(leading) + (own)], *words = first + (leading);                              \
    if (!pp_expect(count, (leading) + (own)) || !pp_read_words(first, objects, count))             \
        return NULL;                                                                               \
    (void)words

/* The context comes first. */
#define PLANNER(name, own, ...)                                                                    \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        READ(1, own);                                                                              \
        parprim_plan *plan;                                                                        \
        parprim_status status;                                                                     \
        UNLOCKED(status = parprim_##name(first[0].pointer, &plan, __VA_ARGS__));                   \
        return pp_plan_or_raise(status, plan);                                                     \
    }

/* The RUN_WORDS come first. */
#define RUN(name, own, ...)                                                                        \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        READ(RUN_WORDS, own);                                                                      \
        RETURN_RUN(first, objects,                                                                 \
                   parprim_##name(first[PLAN].pointer, __VA_ARGS__, first[STREAM].pointer));       \
    }

/* A call that may wait, with nothing before its own arguments. */
#define CALL(name, own, ...)                                                                       \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        READ(0, own);                                                                              \
        parprim_status status;                                                                     \
        UNLOCKED(status = parprim_##name(__VA_ARGS__));                                            \
        return pp_none_or_raise(status);                                                           \
    }

PLANNER(plan_sort, 4, TYPE(0), SIZE(1), SIZE(2), FLAGS(3))
RUN(sort, 5, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4))
PLANNER(plan_sort_rows, 5, TYPE(0), SIZE(1), SIZE(2), SIZE(3), FLAGS(4))
RUN(sort_rows, 7, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4), SIZE(5), SIZE(6))
PLANNER(plan_top_k, 6, TYPE(0), SIZE(1), SIZE(2), SIZE(3), SIZE(4), FLAGS(5))
RUN(top_k, 8, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4), SIZE(5), SIZE(6), SIZE(7))
PLANNER(plan_search, 3, TYPE(0), SIZE(1), FLAGS(2))
RUN(search, 5, POINTER(0), POINTER(1), POINTER(2), SIZE(3), SIZE(4))
PLANNER(plan_gather, 3, SIZE(0), SIZE(1), FLAGS(2))
RUN(gather, 5, POINTER(0), POINTER(1), POINTER(2), SIZE(3), SIZE(4))
PLANNER(plan_scatter, 3, SIZE(0), SIZE(1), FLAGS(2))
RUN(scatter, 5, POINTER(0), POINTER(1), POINTER(2), SIZE(3), SIZE(4))
PLANNER(plan_select, 3, SIZE(0), SIZE(1), FLAGS(2))
RUN(select, 5, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4))
PLANNER(plan_unique, 3, TYPE(0), SIZE(1), FLAGS(2))
RUN(unique, 5, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4))
PLANNER(plan_scan_widening, 5, TYPE(0), TYPE(1), OP(2), SIZE(3), FLAGS(4))
RUN(scan, 3, POINTER(0), POINTER(1), SIZE(2))
PLANNER(plan_scan_rows, 5, TYPE(0), OP(1), SIZE(2), SIZE(3), FLAGS(4))
RUN(scan_rows, 5, POINTER(0), POINTER(1), SIZE(2), SIZE(3), SIZE(4))
PLANNER(plan_recurrence, 4, TYPE(0), SIZE(1), SIZE(2), FLAGS(3))
RUN(recurrence, 8, POINTER(0), POINTER(1), POINTER(2), POINTER(3), POINTER(4), SIZE(5), SIZE(6),
    SIZE(7))

CALL(plan_destroy, 1, POINTER(0))
CALL(copy, 5, POINTER(0), POINTER(1), POINTER(2), SIZE(3), POINTER(4))
CALL(synchronize, 2, POINTER(0), POINTER(1))
CALL(table_destroy, 1, POINTER(0))
CALL(table_reserve, 3, POINTER(0), SIZE(1), POINTER(2))
CALL(table_insert, 5, POINTER(0), POINTER(1), POINTER(2), SIZE(3), POINTER(4))
CALL(table_accumulate, 6, POINTER(0), OP(1), POINTER(2), POINTER(3), SIZE(4), POINTER(5))
CALL(table_find, 6, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4), POINTER(5))
CALL(table_erase, 4, POINTER(0), POINTER(1), SIZE(2), POINTER(3))
CALL(table_clear, 2, POINTER(0), POINTER(1))
CALL(table_entries, 6, POINTER(0), POINTER(1), POINTER(2), POINTER(3), SIZE(4), POINTER(5))

/* A growing map, or a set if the value's type is None. */
FUNCTION(table_create)
{
    READ(0, 4);
    const bool is_set = objects[2] == Py_None;
    const unsigned flags = PARPRIM_TABLE_GROW;
    parprim_table *table;
    parprim_status status;
    if (is_set)
        UNLOCKED(status = parprim_table_create_set(POINTER(0), &table, TYPE(1), SIZE(3), flags));
    else
        UNLOCKED(status =
                     parprim_table_create(POINTER(0), &table, TYPE(1), TYPE(2), SIZE(3), flags));
    return pp_succeeded(status) ? PyLong_FromVoidPtr(table) : NULL;
}

FUNCTION(table_size)
{
    READ(0, 2);
    size_t size;
    parprim_status status;
    UNLOCKED(status = parprim_table_size(POINTER(0), &size, POINTER(1)));
    return pp_succeeded(status) ? PyLong_FromSize_t(size) : NULL;
}

PyMethodDef pp_call_functions[] = {
    ENTRY(plan_sort),          ENTRY(sort),          ENTRY(plan_sort_rows), ENTRY(sort_rows),
    ENTRY(plan_top_k),         ENTRY(top_k),         ENTRY(plan_search),    ENTRY(search),
    ENTRY(plan_gather),        ENTRY(gather),        ENTRY(plan_scatter),   ENTRY(scatter),
    ENTRY(plan_select),        ENTRY(select),        ENTRY(plan_unique),    ENTRY(unique),
    ENTRY(plan_scan_widening), ENTRY(scan),          ENTRY(plan_scan_rows), ENTRY(scan_rows),
    ENTRY(plan_recurrence),    ENTRY(recurrence),    ENTRY(plan_destroy),   ENTRY(copy),
    ENTRY(synchronize),        ENTRY(table_destroy), ENTRY(table_reserve),  ENTRY(table_insert),
    ENTRY(table_accumulate),   ENTRY(table_find),    ENTRY(table_erase),    ENTRY(table_clear),
    ENTRY(table_entries),      ENTRY(table_create),  ENTRY(table_size),     {0},
};
