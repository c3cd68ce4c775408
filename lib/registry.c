/* Records found by the address that they begin with. */
#include "lib/registry.h"

#include "lib/context.h"

#include <search.h>

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t) * (void *const *)a;
    const uintptr_t right = (uintptr_t) * (void *const *)b;
    return (left > right) - (left < right);
}

/* A tree node begins with a pointer to its record. */
static void *remove_node(void **registry, void *const *node)
{
    if (!node)
        return NULL;
    void *record = *node;
    tdelete(record, registry, compare_addresses);
    return record;
}

bool pp_registry_add(void **registry, void *record)
{
    pp_lock_contexts();
    const bool added = tsearch(record, registry, compare_addresses) != NULL;
    pp_unlock_contexts();
    return added;
}

void *pp_registry_take(void **registry, const void *address)
{
    pp_lock_contexts();
    void *record = remove_node(registry, tfind(&address, registry, compare_addresses));
    pp_unlock_contexts();
    return record;
}

void *pp_registry_take_any(void **registry)
{
    pp_lock_contexts();
    void *record = remove_node(registry, *registry);
    pp_unlock_contexts();
    return record;
}
