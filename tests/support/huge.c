/* Huge arrays, seen through one chunk of host memory. */
#include "tests/support/huge.h"
#include "tests/support/random.h"

#include <inttypes.h>

static const uint64_t guard = 0xa7a7a7a7a7a7a7a7;

bool open_rig(struct rig *rig, const struct backend *backend, size_t bytes)
{
    void *chunk = NULL;
    MUST(parprim_alloc(backend->context, &chunk, CHUNK, PARPRIM_MEMORY_PINNED));
    *rig = (struct rig){backend, device_alloc(backend, bytes + sizeof guard), chunk, bytes, NULL};
    return rig->items != NULL;
}

size_t fetch(const struct rig *rig, size_t offset, size_t most)
{
    const size_t bytes = lesser(most, rig->bytes - offset);
    device_copy(rig->backend, rig->chunk, rig->items + offset, bytes);
    return bytes;
}

void place_guard(const struct rig *rig)
{
    device_copy(rig->backend, rig->items + rig->bytes, &guard, sizeof guard);
}

void check_guard(const struct rig *rig)
{
    uint64_t word = 0;
    device_copy(rig->backend, &word, rig->items + rig->bytes, sizeof word);
    CHECK_EQUAL(word, guard);
}

void repeat(const struct rig *rig, const void *pattern, size_t period)
{
    device_repeat(rig->backend, rig->items, rig->bytes, pattern, period);
    place_guard(rig);
}

void poison(const struct rig *rig)
{
    repeat(rig, &(unsigned char){POISON}, 1);
}

bool open_output(struct rig *rig, const struct backend *backend, size_t bytes)
{
    if (!open_rig(rig, backend, bytes))
        return false;
    poison(rig);
    return true;
}

void expect_periodic(const struct rig *rig, size_t first, size_t length,
                     const unsigned char *pattern, size_t period)
{
    const size_t stride = CHUNK / period * period;
    for (size_t done = 0; done < length && !tap_failures(); done += period) {
        if (done % stride == 0)
            fetch(rig, first + done, lesser(stride, length - done));
        const unsigned char *got = rig->chunk + done % stride;
        if (memcmp(got, pattern, lesser(period, length - done)) == 0)
            continue;
        size_t i = 0;
        while (got[i] == pattern[i])
            i++;
        tap_fail("out[%zu] is %d, expected %d", first + done + i, got[i], pattern[i]);
    }
}

void expect_run(const struct rig *rig, size_t width, size_t first, size_t length, size_t key)
{
    for (size_t done = 0; done < length && !tap_failures(); done += CHUNK / width) {
        const size_t bytes =
            fetch(rig, (first + done) * width, lesser(CHUNK, (length - done) * width));
        if (get_item(rig->chunk, width, 0) != key ||
            memcmp(rig->chunk, rig->chunk + width, bytes - width) != 0)
            tap_fail("the %zu keys from index %zu are not all %zu", bytes / width, first + done,
                     key);
    }
}

const unsigned char *send_periodic_keys(const struct rig *rig, size_t width, size_t limit)
{
    unsigned char *pattern = case_alloc(PERIOD * width);
    uint64_t random = 1;
    for (size_t i = 0; i < PERIOD; i++)
        set_item(pattern, width, i, random_below(&random, limit));
    repeat(rig, pattern, PERIOD * width);
    return pattern;
}

size_t repeats(size_t place, size_t end)
{
    return end / PERIOD + (place < end % PERIOD);
}

/* Arrays of 2^32 indices take too long to read whole, so they are checked in windows this long at
 * both ends of each run. */
enum { WINDOW = 20000 };

static void expect_indices(const struct rig *rig, size_t bytes, size_t first,
                           const uint64_t *expected, size_t count)
{
    fetch(rig, first * bytes, count * bytes);
    size_t i = 0;
    while (i < count && get_item(rig->chunk, bytes, i) == expected[i])
        i++;
    if (i < count)
        tap_fail("out[%zu] is %" PRIu64 ", expected %" PRIu64, first + i,
                 get_item(rig->chunk, bytes, i), expected[i]);
}

void expect_index_run(const struct rig *rig, size_t bytes, size_t first, size_t length,
                      const uint64_t *places, size_t place_count, size_t stride)
{
    static uint64_t expected[WINDOW];
    const size_t count = lesser(WINDOW, length);
    for (size_t end = 0; end < 2; end++) {
        const size_t start = end * (length - count);
        for (size_t i = 0; i < count; i++)
            expected[i] = places[(start + i) % place_count] + (start + i) / place_count * stride;
        expect_indices(rig, bytes, first + start, expected, count);
    }
}
