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

enum { SPAN_BYTES = 1 << 20 };

/* A number is closed if it covers the first item of a segment, so that nothing before it counts. */
struct number {
    double value;
    bool closed;
};

struct float_order {
    const struct type *type; /* F32 or F64 */
    parprim_op op;
    size_t leaf, span;            /* the items that are folded serially, and those under one tree */
    size_t carried;               /* the initial value joins the scan of so many, or for 0 of all */
    const struct number *initial; /* may be NULL */
};

/* Zeroed, for free(). */
struct number *new_numbers(size_t count);

/* Inclusive, and in place. */
void reference_scan_numbers(const struct float_order *order, struct number *x, size_t count);

/* One row. */
struct recurrence {
    const struct type *type;
    void *out;
    const void *a, *b; /* `a` is NULL for one `factor` */
    double factor, state;
    size_t length;
    bool backward;
};

/* Returns the final state. */
double reference_recurrence(struct recurrence row);

struct segmented_scan {
    struct reduction how;
    unsigned flags;
    bool is_plain; /* floats take the order of parprim_scan() in each segment */
    size_t count;
    size_t begin, end;       /* of all segments together */
    const uint8_t *cuts;     /* count + 1; where two segments meet, even if one is empty */
    const uint64_t *initial; /* may be NULL */
};

/* Returns the total. */
uint64_t reference_segmented_scan(const struct segmented_scan *call, void *out, const void *in);

#endif
