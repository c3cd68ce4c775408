/* A first use of each primitive. Planning loads its kernels, so that is where JIT would show. */
#include "tools/trial.h"

#include "tools/cost.h"

#include <string.h>

enum { PLANNED_COUNT = 1 << 16 };

/* The context frees the array. */
static const char *run_scan(parprim_context *context, parprim_plan *plan)
{
    static const uint32_t expected[] = {3, 4, 8, 9};
    uint32_t items[] = {3, 1, 4, 1};
    void *array = NULL;
    if (parprim_alloc(context, &array, sizeof items, PARPRIM_MEMORY_DEVICE) ||
        parprim_copy(context, array, items, sizeof items, NULL) ||
        parprim_scan(plan, array, array, sizeof items / sizeof *items, NULL) ||
        parprim_copy(context, items, array, sizeof items, NULL) ||
        parprim_synchronize(context, NULL))
        return parprim_last_error();
    return memcmp(items, expected, sizeof items) == 0 ? NULL : "a scan gave wrong sums";
}

static const char *first_scan(parprim_context *context)
{
    parprim_plan *plan = NULL;
    if (parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, PLANNED_COUNT, 0))
        return parprim_last_error();
    const char *failure = run_scan(context, plan);
    parprim_plan_destroy(plan);
    return failure;
}

static const char *first_sort(parprim_context *context)
{
    parprim_plan *plan = NULL;
    if (parprim_plan_sort(context, &plan, PARPRIM_U32, 0, PLANNED_COUNT, 0))
        return parprim_last_error();
    parprim_plan_destroy(plan);
    return NULL;
}

static const char *first_table(parprim_context *context)
{
    parprim_table *table = NULL;
    if (parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, PLANNED_COUNT, 0))
        return parprim_last_error();
    parprim_table_destroy(table);
    return NULL;
}

const char *try_primitives(parprim_context *context)
{
    static const struct {
        const char *name;
        const char *(*run)(parprim_context *context);
    } steps[] = {{"First scan:", first_scan},
                 {"First sort plan:", first_sort},
                 {"First table:", first_table}};

    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const struct cost start = cost_now();
        const char *failure = steps[i].run(context);
        if (failure)
            return failure;
        cost_print(steps[i].name, cost_since(start));
    }
    return NULL;
}
