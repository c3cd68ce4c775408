/* Device arrays between guard bytes. One is allocated once and laid out anew for each call,
 * because allocating on a GPU takes longer than most of the calls under test. */
#ifndef TESTS_ARRAY_H
#define TESTS_ARRAY_H

#include "tests/support/suite.h"
#include "tests/support/types.h"

enum { POISON = 0xcd };

struct array {
    struct backend backend;
    unsigned char *block;  /* on the device */
    unsigned char *mirror; /* on the host; on a host context, the block itself */
    size_t capacity;
    size_t start; /* of the contents, within the block */
    size_t bytes;
    void *data; /* the contents, on the device */
};

/* Room for `capacity` bytes. It lasts until the case ends. */
struct array array_create(const struct backend *backend, size_t capacity);

/* Places the contents `shift` bytes past a 256-byte boundary, waits, and returns their device
 * address. NULL contents are POISON. */
void *array_put(struct array *array, const void *contents, size_t bytes, size_t shift);

/* Waits for the array's stream, checks the guards, and returns the contents in host memory. */
const void *array_get(struct array *array, const char *name);

/* Checks `count` items bit for bit, and that the rest of the contents equals `rest`, which is
 * indexed like the array. NULL stands for POISON. */
bool array_expect(struct array *array, const char *name, const void *expected, size_t item_bytes,
                  size_t count, const void *rest);

/* The same, but any NaN matches any other. */
bool array_expect_values(struct array *array, const char *name, const void *expected,
                         const struct type *type, size_t count, const void *rest);

/* Checks that the contents are still `original`, or POISON if that is NULL. */
bool array_expect_untouched(struct array *array, const char *name, const void *original);

/* Like array_put(), with random contents, as of a workspace that others used. */
void *array_put_garbage(struct array *array, size_t bytes, size_t shift, uint64_t seed);

/* Folds the items, in host memory, into `checksum`. A NaN fails the case, as its payload may vary.
 */
uint64_t add_to_checksum(uint64_t checksum, const struct type *type, const void *items,
                         size_t count);

#endif
