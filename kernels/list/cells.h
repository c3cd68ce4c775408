/* How both back ends cut a list into the sublists of the Helman-JaJa algorithm.
 *
 * Each *window* of consecutive nodes has one splitter, where the sublist of that number begins. A
 * node has a one-word *cell* with a link and a distance, which at first lead to a later node. A
 * walk replaces them with the node's sublist, marked PP_LIST_WALKED, and the distance from its
 * splitter. Walks stop at marked cells, so they end whatever the links are.
 *
 * A walk can stop at a marked cell other than a splitter's only if two nodes have one successor. If
 * none does, the input is one list if the sublists from the head's on end and hold all nodes. */
#ifndef PP_KERNELS_LIST_CELLS_H
#define PP_KERNELS_LIST_CELLS_H

#include "lib/items/generic.h"
#include "lib/items/hashes.h"

#include <stdbool.h>

#define PP_LIST_END 0x7FFFFFFFU /* the link of a tail, and the most nodes */
#define PP_LIST_WALKED 0x80000000U

PP_GENERIC uint64_t pp_cell(uint32_t link, uint32_t distance)
{
    return (uint64_t)distance << 32 | link;
}

PP_GENERIC uint32_t pp_cell_link(uint64_t cell)
{
    return (uint32_t)cell;
}

PP_GENERIC uint32_t pp_cell_distance(uint64_t cell)
{
    return (uint32_t)(cell >> 32);
}

/* Any link that leaves the array ends a walk. */
PP_GENERIC uint32_t pp_list_link(uint64_t next, uint32_t count)
{
    return next < count ? (uint32_t)next : PP_LIST_END;
}

PP_GENERIC bool pp_is_tail_link(uint64_t next, uint32_t index_bytes)
{
    return next == (index_bytes == 8 ? UINT64_MAX : UINT32_MAX);
}

/* The hash keeps a list that goes in regular strides from missing the splitters. */
PP_GENERIC uint32_t pp_list_splitter(uint32_t window, uint32_t window_nodes, uint32_t head,
                                     uint32_t count)
{
    if (window == head / window_nodes)
        return head;
    const uint32_t spread = window * PP_GOLDEN_PRIME_32;
    const uint32_t hash = (spread ^ spread >> 15) * 0x85EBCA6BU;
    const uint32_t node = window * window_nodes + (uint32_t)((uint64_t)hash * window_nodes >> 32);
    return node < count ? node : count - 1;
}

#endif
