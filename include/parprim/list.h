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
 * The list from `head` must pass all `count` nodes. If it does not, because of a wrong link, a
 * cycle or a second list, all ranks are unspecified, but there is no stray access and no hang.
 * `head` must be below `count`, unless that is 0.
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
