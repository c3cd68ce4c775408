/* Shares out an expansion, which gives each item some number of outputs, among the CPU's threads.
 */
#ifndef PP_HOST_EXPANSION_H
#define PP_HOST_EXPANSION_H

#include "lib/host/host.h"
#include "lib/items/outputs.h"

struct pp_host_expansion {
    void *job;
    size_t count;
    uint64_t earlier; /* where the outputs start */
    size_t capacity;
    size_t thread_items, thread_outputs; /* the fewest that pay for a thread */

    /* Returns the outputs of the items from `begin` up to `end`, as pp_add_outputs() sums them.
     * Every item is measured once, before any is written. */
    uint64_t (*measure)(void *job, size_t begin, size_t end);

    /* Writes the outputs from `begin` up to `end`, which is more. The first belongs to `item` or a
     * later one, and those of `item` are from `start` on. */
    void (*write)(void *job, size_t item, uint64_t start, size_t begin, size_t end);
};

/* Returns where the outputs end, which may be past the capacity. */
uint64_t pp_host_expand(const parprim_context *context, const struct pp_host_expansion *expansion);

/* How many threads it may use. A plan needs them all, as few items can have many outputs. */
static inline size_t pp_expansion_threads(const parprim_context *context)
{
    return pp_host_threads(context, PP_MAX_THREADS, 1);
}

#endif
