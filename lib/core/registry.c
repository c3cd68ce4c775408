/* Records found by the address that they begin with. */
#include "lib/core/registry.h"

#include "lib/core/context.h"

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

struct floor_search {
    const void *address; /* first, as in a record */
    const void *found;
};

/* Notes each record that the search passes on its right; the last is the nearest. */
static int compare_noting(const void *search, const void *record)
{
    const int order = compare_addresses(search, record);
    if (order >= 0)
        ((struct floor_search *)search)->found = record;
    return order;
}

const void *pp_registry_floor(void *const *registry, const void *address)
{
    struct floor_search search = {address, NULL};
    (void)tfind(&search, registry, compare_noting);
    return search.found;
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
