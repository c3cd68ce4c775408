/* Bare device memory, for arrays that are too large to have a copy on the host. */
#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include "tests/support/suite.h"

/* NULL, with the case skipped, if it does not fit. It lasts until the case ends. */
void *device_alloc(const struct backend *backend, size_t bytes);

/* These work on the back end's stream, and wait for it. */
void device_copy(const struct backend *backend, void *to, const void *from, size_t bytes);
/* Repeats the pattern over `bytes`, which are at least `period`. */
void device_repeat(const struct backend *backend, void *to, size_t bytes, const void *pattern,
                   size_t period);
void device_set(const struct backend *backend, void *to, unsigned char value, size_t bytes);

#endif
