/* Plain serial versions of the primitives, written from the headers and the manual. They share no
 * code with the library, and work in host memory. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "tests/support/types.h"

uint64_t reference_identity(const struct type *type, parprim_op op);

/* One step of an operator, rounded to the type. */
uint64_t reference_combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b);

void reference_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                    const void *in, size_t count);

/* The part of reference_scan() for float sums and products: the order of doc/scan.md. */
void reference_float_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                          const void *in, size_t count);

/* The outputs are apart from the inputs. */
void reference_sort(const struct type *key, size_t value_bytes, unsigned flags, void *keys_out,
                    void *values_out, const void *keys_in, const void *values_in, size_t count);

#endif
