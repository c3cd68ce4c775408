/* Seeded inputs. */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "tests/support/types.h"

/* Items whose scan keeps changing and depends on the distant past. Uniform items would not do:
 * they soon drive a product, an extreme, an AND or an OR to a value that hides every mistake. */
void fill_scan_input(const struct type *type, parprim_op op, unsigned flags, void *items,
                     size_t count, uint64_t seed);

enum distribution {
    UNIFORM,
    NARROW_RANGE,
    FEW_DISTINCT,
    ALL_EQUAL,
    SORTED,
    REVERSED,
    AND_OF_WORDS,
    GIANT_BUCKET,
    OUTLIERS,
    LAST_BITS,
    NORMAL,
    SPECIALS,
    AND_OF_TWO,
    UNIT_INTERVAL,
    ZIPF,
    MORTON,
    DISTRIBUTION_COUNT
};

extern const char *const distribution_names[DISTRIBUTION_COUNT];

/* From 1 to `most`, with a chance about inverse to the number. */
size_t random_zipf(uint64_t *random, size_t most);

/* From 0 to `most`, and as likely in one octave as in another. */
size_t random_size(uint64_t *random, size_t most);

enum distribution random_distribution(uint64_t *random);

void fill_keys(const struct type *type, enum distribution distribution, void *keys, size_t count,
               uint64_t seed);

/* Values of any width that use all their bytes, and are distinct as far as the width allows. */
void fill_values(size_t value_bytes, void *values, size_t count);

#endif
