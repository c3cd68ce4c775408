/* Device arrays between guard bytes. */
#include "tests/support/array.h"
#include "tests/support/device.h"

#include "tests/support/random.h"

#include <inttypes.h>
#include <stdio.h>

enum { GUARD = 0xa7, GUARD_BYTES = 256, MAX_SHIFT = 256 };

struct array array_create(const struct backend *backend, size_t capacity)
{
    const size_t bytes = GUARD_BYTES + MAX_SHIFT + capacity + GUARD_BYTES;
    void *block = NULL;
    MUST(parprim_alloc(backend->context, &block, bytes, PARPRIM_MEMORY_DEVICE));
    return (struct array){.backend = *backend,
                          .block = block,
                          .mirror = backend->is_gpu ? case_alloc(bytes) : block,
                          .capacity = capacity};
}

static void transfer(const struct array *array, void *to, const void *from)
{
    device_copy(&array->backend, to, from, array->start + array->bytes + GUARD_BYTES);
}

/* Returns the place of the contents in the mirror. */
static unsigned char *lay_out(struct array *array, size_t bytes, size_t shift)
{
    REQUIRE(bytes <= array->capacity && shift <= MAX_SHIFT);
    array->start = GUARD_BYTES + shift;
    array->bytes = bytes;
    array->data = array->block + array->start;
    memset(array->mirror, GUARD, array->start);
    memset(array->mirror + array->start + bytes, GUARD, GUARD_BYTES);
    return array->mirror + array->start;
}

void *array_put(struct array *array, const void *contents, size_t bytes, size_t shift)
{
    unsigned char *place = lay_out(array, bytes, shift);
    if (contents)
        memcpy(place, contents, bytes);
    else
        memset(place, POISON, bytes);
    transfer(array, array->block, array->mirror);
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
    transfer(array, array->block, array->mirror);
    return array->data;
}

static bool all_bytes_are(const unsigned char *bytes, size_t count, unsigned char value)
{
    return count == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}

const void *array_get(struct array *array, const char *name)
{
    const unsigned char *contents = array->mirror + array->start;
    transfer(array, array->mirror, array->block);
    if (!all_bytes_are(array->mirror, array->start, GUARD))
        tap_fail("bytes before %s were overwritten", name);
    if (!all_bytes_are(contents + array->bytes, GUARD_BYTES, GUARD))
        tap_fail("bytes after %s were overwritten", name);
    return contents;
}

static bool items_match(const unsigned char *a, const unsigned char *b, size_t bytes,
                        const struct type *nan_type)
{
    return memcmp(a, b, bytes) == 0 || (nan_type && is_nan(nan_type, get_item(a, bytes, 0)) &&
                                        is_nan(nan_type, get_item(b, bytes, 0)));
}

/* A wide item is shown by its first 8 bytes that differ. */
static void report_item(const char *name, const unsigned char *got, const unsigned char *expected,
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
    tap_fail("%s[%zu]%s is 0x%" PRIx64 ", expected 0x%" PRIx64 "; %zu of %zu differ", name, index,
             part, words[0], words[1], wrong, count);
}

static bool compare_items(const char *name, const unsigned char *got, const unsigned char *expected,
                          size_t bytes, size_t count, const struct type *nan_type)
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
        report_item(name, got + first * bytes, expected + first * bytes, bytes, first, wrong,
                    count);
    return wrong == 0;
}

static bool compare_rest(const struct array *array, const char *name, size_t from,
                         const unsigned char *rest)
{
    const unsigned char *got = array->mirror + array->start;
    const size_t bytes = array->bytes - from;
    if (rest ? memcmp(got + from, rest + from, bytes) == 0
             : all_bytes_are(got + from, bytes, POISON))
        return true;
    while (got[from] == (rest ? rest[from] : POISON))
        from++;
    tap_fail("byte %zu of %s should have been left alone", from, name);
    return false;
}

bool array_expect(struct array *array, const char *name, const void *expected, size_t item_bytes,
                  size_t count, const void *rest)
{
    return compare_items(name, array_get(array, name), expected, item_bytes, count, NULL) &&
           compare_rest(array, name, count * item_bytes, rest);
}

bool array_expect_values(struct array *array, const char *name, const void *expected,
                         const struct type *type, size_t count, const void *rest)
{
    return compare_items(name, array_get(array, name), expected, type->bytes, count, type) &&
           compare_rest(array, name, count * type->bytes, rest);
}

bool array_expect_untouched(struct array *array, const char *name, const void *original)
{
    array_get(array, name);
    return compare_rest(array, name, 0, original);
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
