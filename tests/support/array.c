/* Device arrays between guard bytes. */
#include "tests/support/array.h"

#include "tests/support/random.h"

#include <inttypes.h>
#include <stdio.h>

enum { GUARD = 0xa7, GUARD_BYTES = 256, MAX_SHIFT = 256 };

void device_copy(const struct backend *backend, void *to, const void *from, size_t bytes)
{
    MUST(parprim_copy(backend->context, to, from, bytes, backend->stream));
    MUST(parprim_synchronize(backend->context, backend->stream));
}

/* An earlier block stays allocated, as a plan may still point into it. */
static void allocate(struct array *array, size_t capacity)
{
    const size_t bytes = GUARD_BYTES + MAX_SHIFT + capacity + GUARD_BYTES;
    void *block = NULL;
    if (!array->backend.context)
        array->backend = *case_backend();
    MUST(parprim_alloc(array->backend.context, &block, bytes, PARPRIM_MEMORY_DEVICE));
    array->block = block;
    array->staging = array->backend.is_gpu ? case_alloc(bytes) : block;
    array->capacity = capacity;
}

struct array array_create(const struct backend *backend, size_t capacity)
{
    struct array array = {.backend = *backend};
    allocate(&array, capacity);
    return array;
}

struct array array_from(const struct backend *backend, const void *items, size_t item_bytes,
                        size_t count)
{
    struct array array = {.backend = *backend};
    array_put(&array, items, item_bytes * count, item_bytes);
    return array;
}

static void transfer(const struct array *array, void *to, const void *from)
{
    device_copy(&array->backend, to, from, array->start + array->bytes + GUARD_BYTES);
}

/* Returns the place of the contents in the staging copy. */
static unsigned char *lay_out(struct array *array, size_t bytes, size_t shift)
{
    REQUIRE(shift <= MAX_SHIFT);
    if (!array->block || bytes > array->capacity)
        allocate(array, bytes + array->capacity);
    array->start = GUARD_BYTES + shift;
    array->bytes = bytes;
    array->data = array->block + array->start;
    memset(array->staging, GUARD, array->start);
    memset(array->staging + array->start + bytes, GUARD, GUARD_BYTES);
    return array->staging + array->start;
}

void *array_put(struct array *array, const void *contents, size_t bytes, size_t shift)
{
    unsigned char *place = lay_out(array, bytes, shift);
    if (contents)
        memcpy(place, contents, bytes);
    else
        memset(place, POISON, bytes);
    transfer(array, array->block, array->staging);
    return array->data;
}

void *array_put_garbage(struct array *array, size_t bytes, size_t shift, uint64_t seed)
{
    unsigned char *place = lay_out(array, bytes, shift);
    memset(place, 0xff, bytes);
    /* Small numbers look like the flags and counters of a finished call. */
    const uint64_t mask = seed % 2 ? UINT64_MAX : 0x0000000300000003;
    for (size_t i = 0; i < bytes / 8; i++)
        set_item(place, 8, i, random_next(&seed) & mask);
    transfer(array, array->block, array->staging);
    return array->data;
}

void *array_resize(struct array *array, size_t item_bytes, size_t count)
{
    if (!array->items || item_bytes * count > array->host_capacity) {
        array->host_capacity += item_bytes * count;
        array->items = case_alloc(array->host_capacity);
    }
    array->item_bytes = item_bytes;
    array->count = count;
    return array->items;
}

static void *put_as_host_copy(struct array *array, const void *contents, size_t shift)
{
    void *data = array_put(array, contents, array->item_bytes * array->count, shift);
    return array->bytes ? data : NULL;
}

void *array_send(struct array *array, size_t shift)
{
    return put_as_host_copy(array, array->items, shift);
}

void *array_poison(struct array *array, size_t shift)
{
    return put_as_host_copy(array, NULL, shift);
}

static bool all_bytes_are(const unsigned char *bytes, size_t count, unsigned char value)
{
    return count == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static void compare_guards(const char *where, const struct array *array)
{
    if (!all_bytes_are(array->staging, array->start, GUARD))
        tap_fail("%s: bytes before the array were overwritten", where);
    if (!all_bytes_are(array->staging + array->start + array->bytes, GUARD_BYTES, GUARD))
        tap_fail("%s: bytes after the array were overwritten", where);
}

const void *array_fetch(const char *where, struct array *array)
{
    REQUIRE(array->data != NULL);
    transfer(array, array->staging, array->block);
    compare_guards(where, array);
    return array->staging + array->start;
}

void array_expect_guards(const char *where, struct array *array)
{
    const size_t end = array->start + array->bytes;
    if (!array->data)
        return;
    device_copy(&array->backend, array->staging, array->block, array->start);
    device_copy(&array->backend, array->staging + end, array->block + end, GUARD_BYTES);
    compare_guards(where, array);
}

static bool items_match(const unsigned char *a, const unsigned char *b, size_t bytes,
                        const struct type *nan_type)
{
    return memcmp(a, b, bytes) == 0 || (nan_type && is_nan(nan_type, get_item(a, bytes, 0)) &&
                                        is_nan(nan_type, get_item(b, bytes, 0)));
}

/* A wide item is shown by its first 8 bytes that differ. */
static void report_item(const char *where, const unsigned char *got, const unsigned char *expected,
                        size_t bytes, size_t index, size_t wrong, size_t count)
{
    size_t at = 0;
    while (at + 8 < bytes && memcmp(got + at, expected + at, 8) == 0)
        at += 8;
    const size_t shown = bytes - at < 8 ? bytes - at : 8;
    uint64_t words[2] = {0};
    memcpy(&words[0], got + at, shown);
    memcpy(&words[1], expected + at, shown);
    char part[40] = "";
    if (bytes > 8)
        (void)snprintf(part, sizeof part, " from byte %zu", at);
    tap_fail("%s: item %zu%s is 0x%" PRIx64 ", expected 0x%" PRIx64 "; %zu of %zu differ", where,
             index, part, words[0], words[1], wrong, count);
}

static bool compare_items(const char *where, const unsigned char *got,
                          const unsigned char *expected, size_t bytes, size_t count,
                          const struct type *nan_type)
{
    if (count == 0 || memcmp(got, expected, count * bytes) == 0)
        return true;
    size_t first = 0;
    size_t wrong = 0;
    for (size_t i = count; i-- > 0;) {
        if (!items_match(got + i * bytes, expected + i * bytes, bytes, nan_type)) {
            first = i;
            wrong++;
        }
    }
    if (wrong)
        report_item(where, got + first * bytes, expected + first * bytes, bytes, first, wrong,
                    count);
    return wrong == 0;
}

static void compare_rest(const char *where, const struct array *array, size_t from,
                         const unsigned char *rest)
{
    const unsigned char *got = array->staging + array->start;
    const size_t bytes = array->bytes - from;
    if (rest ? memcmp(got + from, rest + from, bytes) == 0
             : all_bytes_are(got + from, bytes, POISON))
        return;
    while (got[from] == (rest ? rest[from] : POISON))
        from++;
    tap_fail("%s: byte %zu should have been left alone", where, from);
}

void array_expect_items(const char *where, struct array *array, const void *expected,
                        size_t item_bytes, size_t count, const void *rest)
{
    if (compare_items(where, array_fetch(where, array), expected, item_bytes, count, NULL))
        compare_rest(where, array, count * item_bytes, rest);
}

void array_expect_values(const char *where, struct array *array, const void *expected,
                         const struct type *type, size_t count, const void *rest)
{
    if (compare_items(where, array_fetch(where, array), expected, type->bytes, count, type))
        compare_rest(where, array, count * type->bytes, rest);
}

void array_expect_host_copy(const char *where, struct array *array)
{
    array_expect_items(where, array, array->items, array->item_bytes, array->count, NULL);
}

void array_expect_untouched(const char *where, struct array *array, const void *original)
{
    array_fetch(where, array);
    compare_rest(where, array, 0, original);
}

static void expect_guards_at_end(void *array)
{
    array_expect_guards("an array of device_put()", array);
}

void *device_put(const void *contents, size_t bytes)
{
    struct array *array = case_alloc(sizeof *array);
    defer(expect_guards_at_end, array);
    return array_put(array, contents, bytes, 8);
}

void *device_get(const void *address, size_t bytes)
{
    void *contents = case_alloc(bytes);
    device_copy(case_backend(), contents, address, bytes);
    return contents;
}

bool device_holds(const void *address, const void *expected, size_t bytes)
{
    return memcmp(device_get(address, bytes), expected, bytes) == 0;
}

uint64_t add_to_checksum(uint64_t checksum, const struct type *type, const void *items,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = get_item(items, type->bytes, i);
        CHECK(!is_nan(type, bits));
        checksum = scramble(checksum + bits);
    }
    return checksum;
}
