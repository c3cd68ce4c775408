/* Serial scans in host memory, written from the header and doc/scan.md. */
#ifndef TESTS_SCAN_REFERENCE_H
#define TESTS_SCAN_REFERENCE_H

#include "tests/support/operators.h"

void reference_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                    const void *in, size_t count);

/* The part of reference_scan() for float sums and products: the order of doc/scan.md. `initial`
 * may be NULL. Returns the total. */
uint64_t reference_float_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                              const void *in, size_t count, const uint64_t *initial);

struct segmented_scan {
    struct reduction how;
    unsigned flags;
    bool is_plain; /* floats take the order of parprim_scan() */
    size_t count;
    size_t begin, end;       /* of all segments together */
    const uint8_t *cuts;     /* count + 1; where two segments meet, even if one is empty */
    const uint64_t *initial; /* may be NULL */
};

/* Returns the total. */
uint64_t reference_segmented_scan(const struct segmented_scan *call, void *out, const void *in);

#endif
