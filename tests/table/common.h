/* What the cases of tables share. */
#ifndef TESTS_TABLE_COMMON_H
#define TESTS_TABLE_COMMON_H

#include "tests/support/rig.h"

#include <stdlib.h>

/* The first two are 0 and MAX, and the first hundred million are distinct. */
static inline uint64_t numbered_key(const struct type *type, uint64_t number)
{
    return (number * 0xd1342543de82ef95 - (number ? 0xd1342543de82ef96 : 0)) & type->ones;
}

static inline void check_size(const struct backend *backend, parprim_table *table, size_t expected,
                              parprim_status status)
{
    size_t size = SIZE_MAX;
    CHECK_EQUAL(parprim_table_size(table, &size, backend->stream), status);
    CHECK_EQUAL(size, expected);
}

static inline void end_tuning(void *unused)
{
    (void)unused;
    unsetenv("PARPRIM_TUNING");
}

/* Until the case ends, a GPU's methods for large tables and batches take smaller ones too. */
static inline void tune_portably(void)
{
    setenv("PARPRIM_TUNING", "portable", 1);
    defer(end_tuning, NULL);
}

#endif
