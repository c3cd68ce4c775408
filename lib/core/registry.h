/* The things that a context has handed out, found by their address: a search tree of records that
 * each begin with that address. Safe from any thread. */
#ifndef PP_CORE_REGISTRY_H
#define PP_CORE_REGISTRY_H

#include <stdbool.h>

/* False if there is no memory. */
bool pp_registry_add(void **registry, void *record);

/* The record with the greatest address up to `address`, or NULL if there is none. For a caller that
 * holds pp_lock_contexts(). */
const void *pp_registry_floor(void *const *registry, const void *address);

/* Removes and returns the record of `address`, or NULL if there is none. */
void *pp_registry_take(void **registry, const void *address);

/* Removes and returns some record, or NULL if none is left. */
void *pp_registry_take_any(void **registry);

#endif
