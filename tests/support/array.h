/* Device arrays between guard bytes. One is laid out anew for each call and allocates only to grow,
 * because allocating on a GPU takes longer than most of the calls under test. */
#ifndef TESTS_ARRAY_H
#define TESTS_ARRAY_H

#include "tests/support/suite.h"
#include "tests/support/types.h"

enum { POISON = 0xcd };

/* {0} is an empty array on the running case's back end. Its memory lasts until the case ends. */
struct array {
    struct backend backend;
    void *data; /* the contents, on the device */
    size_t bytes;

    /* The host copy: what the test will send, or expects to find. */
    unsigned char *items;
    size_t item_bytes, count;

    unsigned char *block;   /* on the device: the guards and the contents */
    unsigned char *staging; /* on the host; on a host context, the block itself */
    size_t start;           /* of the contents, within the block */
    size_t capacity, host_capacity;
};

/* An array on any back end, which allocates now and keeps its block for up to `capacity` bytes. */
struct array array_create(const struct backend *backend, size_t capacity);

/* A new array of these items, or of POISON for NULL, with no more than an item's alignment. */
struct array array_from(const struct backend *backend, const void *items, size_t item_bytes,
                        size_t count);

/* Places the contents `shift` bytes past a 256-byte boundary, waits, and returns their device
 * address. NULL contents are POISON. */
void *array_put(struct array *array, const void *contents, size_t bytes, size_t shift);

/* Like array_put(), with random contents, as of a workspace that others used. */
void *array_put_garbage(struct array *array, size_t bytes, size_t shift, uint64_t seed);

/* Gives the host copy a new shape, and returns it for the caller to fill. */
void *array_resize(struct array *array, size_t item_bytes, size_t count);

/* Like array_put(), with the host copy or with as much POISON. No items give NULL. */
void *array_send(struct array *array, size_t shift);
void *array_poison(struct array *array, size_t shift);

static inline void *array_item(const struct array *array, size_t index)
{
    return array->items + index * array->item_bytes;
}

/* The checks of an array. Each waits for the array's stream, and checks the guards too. */

#define QUOTE(text) #text
#define WHERE_ON_LINE(line, what) __FILE__ ":" QUOTE(line) ": " what
#define WHERE(what) WHERE_ON_LINE(__LINE__, what)

/* Returns the contents, in host memory. */
#define FETCH(array) array_fetch(WHERE(#array), array)

/* Checks only the guards. An array that was never used passes. */
#define EXPECT_GUARDS(array) array_expect_guards(WHERE(#array), array)

/* (array, expected, item_bytes, count, rest) checks `count` items bit for bit, and that the rest of
 * the contents equals `rest`, which is indexed like the array. NULL stands for POISON. */
#define EXPECT_ITEMS(array, ...) array_expect_items(WHERE(#array), array, __VA_ARGS__)

/* (array, expected, type, count, rest) is the same, but any NaN matches any other. */
#define EXPECT_VALUES(array, ...) array_expect_values(WHERE(#array), array, __VA_ARGS__)

/* The array starts with these items of type T, and the rest is POISON. */
#define EXPECT_LIST(array, T, ...)                                                                 \
    EXPECT_ITEMS(array, (const T[]){__VA_ARGS__}, sizeof(T), LENGTH(((const T[]){__VA_ARGS__})),   \
                 NULL)

/* The array starts with its host copy, and the rest is POISON. */
#define EXPECT_HOST_COPY(array) array_expect_host_copy(WHERE(#array), array)

/* The contents are still `original`, or POISON if that is NULL. */
#define EXPECT_UNTOUCHED(array, original) array_expect_untouched(WHERE(#array), array, original)

const void *array_fetch(const char *where, struct array *array);
void array_expect_guards(const char *where, struct array *array);
void array_expect_items(const char *where, struct array *array, const void *expected,
                        size_t item_bytes, size_t count, const void *rest);
void array_expect_values(const char *where, struct array *array, const void *expected,
                         const struct type *type, size_t count, const void *rest);
void array_expect_host_copy(const char *where, struct array *array);
void array_expect_untouched(const char *where, struct array *array, const void *original);

/* Bare device addresses, for worked examples. */

/* Copies on the back end's stream, and waits for it. */
void device_copy(const struct backend *backend, void *to, const void *from, size_t bytes);

/* The address of a new array with these contents, or with POISON for NULL. It is aligned to only 8
 * bytes, and its guards are checked when the case ends. */
void *device_put(const void *contents, size_t bytes);

/* A copy in host memory, which lasts until the case ends. */
void *device_get(const void *address, size_t bytes);

bool device_holds(const void *address, const void *expected, size_t bytes);

/* A list of items of type T, as two arguments: their address and their bytes. */
#define ITEMS_OF(T, ...) (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})
#define PUT(T, ...) device_put(ITEMS_OF(T, __VA_ARGS__))
#define EXPECT_AT(address, T, ...) CHECK(device_holds(address, ITEMS_OF(T, __VA_ARGS__)))

/* Folds the items, in host memory, into `checksum`. A NaN fails the case, as its bits may vary. */
uint64_t add_to_checksum(uint64_t checksum, const struct type *type, const void *items,
                         size_t count);

#endif
