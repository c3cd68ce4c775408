/* Float sums by key, as <parprim/table.h> has them: a serial reference, and items to sum. */
#ifndef TESTS_TABLE_FLOAT_SUMS_H
#define TESTS_TABLE_FLOAT_SUMS_H

#include "tests/support/types.h"

/* Each has both signs and uses the whole significand. */
enum float_range {
    NEAR_FLOATS,    /* within 2^16 of each other */
    WIDE_FLOATS,    /* so far apart that a sum drops bits of the lesser ones */
    TINY_FLOATS,    /* subnormal, or nearly */
    HUGE_FLOATS,    /* whose sums may overflow */
    SPECIAL_FLOATS, /* any finite number, and now and then a special_item() */
    FLOAT_RANGE_COUNT
};

uint64_t random_float(const struct type *type, enum float_range range, uint64_t *random);

/* One key's sum in one call. It starts zeroed, surveys all its items, and then adds them all. */
struct float_sum {
    __extension__ __int128 total; /* in units of a power of two that `greatest` decides */
    double greatest;              /* of the finite magnitudes */
    float special;                /* the sum of the infinities and NaNs */
    bool has_items;
};

void float_sum_survey(const struct type *type, struct float_sum *sum, uint64_t item);
void float_sum_add(const struct type *type, struct float_sum *sum, uint64_t item);

/* The key's new value. */
uint64_t float_sum_onto(const struct type *type, const struct float_sum *sum, uint64_t before);

#endif
