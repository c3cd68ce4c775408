/* The lengths at which a GPU changes how it sorts an array, segment or row. */
#ifndef TESTS_SORT_EDGES_H
#define TESTS_SORT_EDGES_H

#include <stddef.h>

enum { EDGE_LENGTHS = 21 };

/* The fewest keys that the radix sort surveys, by tuning. The paths for large arrays begin there.
 */
enum { PORTABLE_SURVEYED_COUNT = 1 << 17, NATIVE_SURVEYED_COUNT = (1 << 22) + 1 };

/* One below, at and one above each edge in turn. */
static inline size_t edge_length(size_t number)
{
    static const size_t edges[EDGE_LENGTHS / 3] = {64, 128, 576, 1152, 2304, 4608, 9216};
    return edges[number % EDGE_LENGTHS / 3] + number % 3 - 1;
}

#endif
