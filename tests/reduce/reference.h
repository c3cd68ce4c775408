/* Serial reductions in host memory, written from the header and doc/reduce.md. */
#ifndef TESTS_REDUCE_REFERENCE_H
#define TESTS_REDUCE_REFERENCE_H

#include "tests/support/operators.h"

/* `initial` may be NULL. */
uint64_t reference_reduce(const struct reduction *how, const void *in, size_t count,
                          const uint64_t *initial);
uint64_t reference_reduce_segment(const struct reduction *how, const void *in, size_t begin,
                                  size_t end);

/* The index, or SIZE_MAX for no items. */
size_t reference_arg_reduce(const struct type *type, parprim_op op, const void *in, size_t count);

#endif
