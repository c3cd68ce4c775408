/* The plan cache. A plan may go to its next owner with work in flight, as all share one stream. */
#include "lib/cudpp/cache.h"

#include <string.h>

enum { MAX_PLANS = 16, MAX_BYTES = 256 << 20 };

static struct plan *plans[MAX_PLANS]; /* oldest first */
static size_t count, bytes;

static struct plan *remove_at(size_t index)
{
    struct plan *plan = plans[index];
    for (count--; index < count; index++)
        plans[index] = plans[index + 1];
    plans[count] = NULL;
    bytes -= plan->held_bytes;
    return plan;
}

static bool serves(const struct plan *plan, const struct plan *wanted)
{
    return plan->device == wanted->device &&
           memcmp(&plan->config, &wanted->config, sizeof plan->config) == 0 &&
           plan->max_count >= wanted->max_count && plan->max_rows >= wanted->max_rows;
}

static struct plan *take_smallest(const struct plan *wanted)
{
    lock_handles();
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (serves(plans[i], wanted) &&
            (best == count || plans[i]->max_count <= plans[best]->max_count))
            best = i;
    struct plan *plan = best < count ? remove_at(best) : NULL;
    unlock_handles();
    return plan;
}

struct plan *cache_take(const struct plan *wanted)
{
    struct plan *plan = NULL;
    while ((plan = take_smallest(wanted)) && parprim_context_check(plan->context) != PARPRIM_OK)
        plan_destroy(plan); /* its device was reset */
    return plan;
}

void cache_offer(struct plan *plan)
{
    struct plan *unwanted[MAX_PLANS];
    size_t evicted = 0;
    lock_handles();
    /* A plan that outlives every instance would stay for good; CUDPP 1.1 has none to begin with. */
    const bool is_in_use = open_handles(LIBRARY) > 0 || !plan->has_library;
    if (is_in_use && plan->is_built && plan->held_bytes <= MAX_BYTES) {
        while (count == MAX_PLANS || bytes + plan->held_bytes > MAX_BYTES)
            unwanted[evicted++] = remove_at(0);
        plans[count++] = plan;
        bytes += plan->held_bytes;
    } else {
        unwanted[evicted++] = plan;
    }
    unlock_handles();
    while (evicted > 0)
        plan_destroy(unwanted[--evicted]);
}

void cache_empty(void)
{
    for (;;) {
        lock_handles();
        struct plan *plan = count > 0 ? remove_at(0) : NULL;
        unlock_handles();
        if (!plan)
            return;
        plan_destroy(plan);
    }
}
