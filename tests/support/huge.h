/* Huge arrays, seen through one chunk of host memory. Their data is made so that checking it needs
 * no reference of full size. */
#ifndef TESTS_HUGE_H
#define TESTS_HUGE_H

#include "tests/support/array.h"

#define CHUNK (16 * MIB)

/* Of the keys. It is odd, so an index that wraps at 2^32 lands on another key. */
enum { PERIOD = 1000003 };

struct huge_array {
    unsigned char *items; /* on the device, followed by a guard word */
    unsigned char *chunk;
    size_t bytes;
};

/* On the running case's back end. False, with the case skipped, if the bytes do not fit. */
bool huge_create(struct huge_array *array, size_t bytes);
bool huge_create_poisoned(struct huge_array *array, size_t bytes);

/* For after a change of `bytes`, which may only go down from what was created. */
void huge_place_guard(const struct huge_array *array);
void huge_expect_guard(const struct huge_array *array);

/* Sets `length` bytes from `first` on. */
void huge_set(const struct huge_array *array, size_t first, size_t length, unsigned char value);

/* These fill all items, and place the guard. */
void huge_repeat(const struct huge_array *array, const void *pattern, size_t period);
void huge_poison(const struct huge_array *array);
/* The keys are below `limit`. Returns one PERIOD of them. */
const unsigned char *huge_send_periodic_keys(const struct huge_array *array, size_t width,
                                             size_t limit);

/* How many of the periodic keys before index `end` are at index `place` of their period. */
size_t periodic_repeats(size_t place, size_t end);

/* Brings up to `most` bytes from `offset` into the chunk, and returns how many. */
size_t huge_fetch(const struct huge_array *array, size_t offset, size_t most);

/* Checks that the `length` bytes from `first` on are the pattern over and over. */
void huge_expect_periodic(const struct huge_array *array, size_t first, size_t length,
                          const unsigned char *pattern, size_t period);

/* Checks that the `length` keys from `first` on all equal `key`. */
void huge_expect_run(const struct huge_array *array, size_t width, size_t first, size_t length,
                     size_t key);

/* Checks both ends of the run of `length` indices at `first`, which goes through `places`, then
 * again `stride` higher, and so on. */
void huge_expect_index_run(const struct huge_array *array, size_t bytes, size_t first,
                           size_t length, const uint64_t *places, size_t place_count,
                           size_t stride);

#endif
