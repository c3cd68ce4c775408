/* Huge arrays, seen through one chunk of host memory. Their data is made so that checking it needs
 * no reference of full size. */
#ifndef TESTS_LARGE_RIG_H
#define TESTS_LARGE_RIG_H

#include "tests/support/array.h"
#include "tests/coding/reference.h"
#include "tests/support/device.h"

#define CHUNK (16 * MIB)

/* Of the keys. It is odd, so an index that wraps at 2^32 lands on another key. */
enum { PERIOD = 1000003 };

struct rig {
    const struct backend *backend;
    unsigned char *items; /* on the device, followed by a guard word */
    unsigned char *chunk;
    size_t bytes;
    parprim_plan *plan;
};

/* False, with the case skipped, if the bytes do not fit. An output starts as POISON. */
bool open_rig(struct rig *rig, const struct backend *backend, size_t bytes);
bool open_output(struct rig *rig, const struct backend *backend, size_t bytes);

void place_guard(const struct rig *rig);
void check_guard(const struct rig *rig);

/* These fill all items, and place the guard. */
void repeat(const struct rig *rig, const void *pattern, size_t period);
void poison(const struct rig *rig);
/* The keys are below `limit`. Returns one PERIOD of them. */
const unsigned char *send_periodic_keys(const struct rig *rig, size_t width, size_t limit);

/* How many of the periodic keys before index `end` are at index `place` of their period. */
size_t repeats(size_t place, size_t end);

/* Brings up to `most` bytes from `offset` into the chunk, and returns how many. */
size_t fetch(const struct rig *rig, size_t offset, size_t most);

/* Checks that the `length` bytes from `first` on are the pattern over and over. */
void expect_periodic(const struct rig *rig, size_t first, size_t length,
                     const unsigned char *pattern, size_t period);

/* Checks that the `length` keys from `first` on all equal `key`. */
void expect_run(const struct rig *rig, size_t width, size_t first, size_t length, size_t key);

/* Checks both ends of the run of `length` indices at `first`, which goes through `places`, then
 * again `stride` higher, and so on. */
void expect_index_run(const struct rig *rig, size_t bytes, size_t first, size_t length,
                      const uint64_t *places, size_t place_count, size_t stride);

#endif
