/* Serial references for the text family. They compare unit by unit, so long repeats are slow. */
#ifndef TESTS_REFERENCE_TEXT_H
#define TESTS_REFERENCE_TEXT_H

#include "tests/support/tap.h"
#include "tests/support/types.h"

struct text {
    void *units;
    size_t count, unit_bytes;
    unsigned terminator;
    bool by_value; /* as with PARPRIM_TERMINATOR_BY_VALUE */
};

void reference_sort_strings(uint32_t *out, const uint32_t *in, size_t count,
                            const struct text *text);

void reference_suffix_array(uint32_t *out, const uint8_t *text, size_t count);

/* Returns the index. */
uint32_t reference_bwt(uint8_t *out, const uint8_t *text, const uint32_t *suffix_array,
                       size_t count);

#endif
