/* Ranking a linked list. See plan.h for common rules. */
#ifndef PARPRIM_LIST_H
#define PARPRIM_LIST_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ranks_out[i] is the number of links from node `head` to node i, so a scatter by the ranks puts
 * the nodes' values in list order. next[i] is the node after i, and has all bits set at the tail.
 *
 * The list from `head` must pass all `count` nodes and end at such a tail. Anything else is a data
 * fault: a link out of range, a cycle, a second list, or two nodes with one successor. `head` must
 * be below `count`, unless that is 0.
 *
 * `max_count` is at most 2^31 - 1. The plan takes no count source.
 *
 * Flags: PARPRIM_INDEX_64 for both arrays; PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_list_rank(parprim_context *context, parprim_plan **plan,
                                                  size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_list_rank(parprim_plan *plan, void *ranks_out, const void *next,
                                             size_t head, size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#endif
