/* Shapes of rows that reach every way in which float scans and recurrences lay them out. */
#ifndef TESTS_SCAN_SHAPES_H
#define TESTS_SCAN_SHAPES_H

#include "tests/support/rig.h"

struct shape {
    size_t length, rows, pitch;
    size_t span; /* from the first item to the last */
};

enum { SHAPE_POWERS = 22, BANDED_SHAPE = 4 * SHAPE_POWERS, SHAPES };

/* Rows of a few tiles each, so many that a GPU takes them in bands, of which the last is short. */
static inline struct shape banded_shape(size_t item_bytes)
{
    const size_t length = 33 * KIB / item_bytes + 1, rows = is_quick() ? 131 : 300;
    return (struct shape){length, rows, length, rows * length};
}

/* The lengths are round each power of two up to 2 MiB, and one between each two. Short rows are
 * enough for several tiles. Half of the pitches have no padding. */
static inline struct shape shape_of(size_t number, size_t item_bytes, uint64_t *seed)
{
    if (number == BANDED_SHAPE)
        return banded_shape(item_bytes);
    const size_t power = ((size_t)1 << number / 4) / item_bytes;
    const size_t lengths[] = {power, power + 1, 2 * power - (power > 0),
                              power + random_below(seed, power + 1) / 8 * 8};
    const size_t length = lengths[number % 4] ? lengths[number % 4] : 1;
    const size_t bytes = sized(case_backend(), 70 * KIB, 9 * KIB, 5 * KIB);
    const size_t rows = bytes / item_bytes / length + 2 + random_below(seed, 2);
    const size_t pitch = length + (random_below(seed, 2) ? 0 : random_below(seed, 2) ? 8 : 3);
    return (struct shape){length, rows, pitch, (rows - 1) * pitch + length};
}

/* Whether a case takes this shape with the `turn`th of 4 types. Long ones take turns. */
static inline bool takes_shape(size_t number, size_t turn)
{
    const bool is_gpu = case_backend()->is_gpu;
    if (number == BANDED_SHAPE)
        return is_gpu;
    if (is_quick())
        return number < (is_gpu ? 4 * 17 : 4 * 12) && (number + 3 * turn) % 13 == 0;
    if (number < (is_gpu ? 4 * 18 : 4 * 12))
        return true;
    return number < 4 * 16 || is_gpu ? (number + number / 4) % 4 == turn
                                     : number == 4 * (17 + turn) + 1;
}

#endif
