/* Linked lists, made from the order of their nodes. */
#ifndef TESTS_LISTS_H
#define TESTS_LISTS_H

#include <stddef.h>
#include <stdint.h>

enum list_shape {
    SHUFFLED_LIST,
    LIST_IN_ORDER,
    REVERSED_LIST,
    LIST_OF_RUNS,
    STRIDED_LIST,
    LIST_SHAPES
};

/* order[r] is the node of rank r, so the head is order[0]. */
void fill_list_order(uint32_t *order, size_t count, enum list_shape shape, uint64_t seed);

/* Writes the list's links and ranks as indices of `bytes`. */
void link_list(void *next, void *ranks, size_t bytes, const uint32_t *order, size_t count);

#endif
