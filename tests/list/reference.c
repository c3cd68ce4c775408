/* Linked lists, made from the order of their nodes. */
#include "tests/list/reference.h"

#include "tests/support/random.h"
#include "tests/support/types.h"

void fill_list_order(uint32_t *order, size_t count, enum list_shape shape, uint64_t seed)
{
    const size_t stride = shape == STRIDED_LIST ? 1024 : 1;
    for (size_t column = 0, rank = 0; column < stride; column++)
        for (size_t node = column; node < count; node += stride)
            order[rank++] = (uint32_t)(shape == REVERSED_LIST ? count - 1 - node : node);
    for (size_t i = 1; i < count; i++)
        if (shape == SHUFFLED_LIST || (shape == LIST_OF_RUNS && random_below(&seed, 20) == 0)) {
            const size_t other = random_below(&seed, i + 1);
            const uint32_t node = order[other];
            order[other] = order[i];
            order[i] = node;
        }
}

void link_list(void *next, void *ranks, size_t bytes, const uint32_t *order, size_t count)
{
    for (size_t rank = 0; rank < count; rank++) {
        set_item(next, bytes, order[rank], rank + 1 < count ? order[rank + 1] : UINT64_MAX);
        set_item(ranks, bytes, order[rank], rank);
    }
}
