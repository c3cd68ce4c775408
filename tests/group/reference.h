/* Serial group-by. */
#ifndef TESTS_GROUP_REFERENCE_H
#define TESTS_GROUP_REFERENCE_H

#include "tests/support/operators.h"

struct key_column {
    const struct type *type;
    const void *items;
};

/* Gives each row its group's number, and each group its first row. Returns how many there are. */
size_t reference_groups(size_t *inverse, size_t *firsts, const struct key_column *keys,
                        size_t key_columns, size_t count);

void reference_aggregate(struct reduction reduction, void *out, const void *in,
                         const size_t *inverse, size_t count, size_t groups);

#endif
