/* Sums of the counts of an expansion, which gives each item some number of outputs. */
#ifndef PP_ITEMS_OUTPUTS_H
#define PP_ITEMS_OUTPUTS_H

#include "lib/items/indices.h"

/* More than any array holds. Counts are cut to this, so that a tile's add up in 64 bits. */
#define PP_TOO_MANY_OUTPUTS (1ULL << 48)

/* It saturates, so that the places of the outputs ascend whatever the counts are. */
PP_GENERIC uint64_t pp_add_outputs(uint64_t a, uint64_t b)
{
    return pp_lesser(a + b, 1ULL << 62);
}

#endif
