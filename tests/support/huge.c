/* Huge arrays, seen through one chunk of host memory. */
#include "tests/support/huge.h"
#include "tests/support/random.h"

#include <inttypes.h>

static const uint64_t guard = 0xa7a7a7a7a7a7a7a7;

bool huge_create(struct huge_array *array, size_t bytes)
{
    void *chunk = NULL, *items = NULL;
    MUST(parprim_alloc(case_context(), &chunk, CHUNK, PARPRIM_MEMORY_PINNED));
    if (!fits(parprim_alloc(case_context(), &items, bytes + sizeof guard, PARPRIM_MEMORY_DEVICE)))
        return false;
    *array = (struct huge_array){items, chunk, bytes};
    huge_place_guard(array);
    return true;
}

size_t huge_fetch(const struct huge_array *array, size_t offset, size_t most)
{
    const size_t bytes = lesser(most, array->bytes - offset);
    device_copy(case_backend(), array->chunk, array->items + offset, bytes);
    return bytes;
}

void huge_place_guard(const struct huge_array *array)
{
    device_copy(case_backend(), array->items + array->bytes, &guard, sizeof guard);
}

void huge_expect_guard(const struct huge_array *array)
{
    uint64_t word = 0;
    device_copy(case_backend(), &word, array->items + array->bytes, sizeof word);
    CHECK_EQUAL(word, guard);
}

/* Each copy doubles what is there. `bytes` are at least `period`. */
static void repeat_over(unsigned char *to, size_t bytes, const void *pattern, size_t period)
{
    MUST(parprim_copy(case_context(), to, pattern, period, case_stream()));
    for (size_t done = period; done < bytes; done *= 2)
        MUST(
            parprim_copy(case_context(), to + done, to, lesser(done, bytes - done), case_stream()));
    MUST(parprim_synchronize(case_context(), case_stream()));
}

void huge_set(const struct huge_array *array, size_t first, size_t length, unsigned char value)
{
    repeat_over(array->items + first, length, &value, 1);
}

void huge_repeat(const struct huge_array *array, const void *pattern, size_t period)
{
    repeat_over(array->items, array->bytes, pattern, period);
    huge_place_guard(array);
}

void huge_poison(const struct huge_array *array)
{
    huge_repeat(array, &(unsigned char){POISON}, 1);
}

bool huge_create_poisoned(struct huge_array *array, size_t bytes)
{
    if (!huge_create(array, bytes))
        return false;
    huge_poison(array);
    return true;
}

void huge_expect_periodic(const struct huge_array *array, size_t first, size_t length,
                          const unsigned char *pattern, size_t period)
{
    const size_t stride = CHUNK / period * period;
    for (size_t done = 0; done < length && !tap_failures(); done += period) {
        if (done % stride == 0)
            huge_fetch(array, first + done, lesser(stride, length - done));
        const unsigned char *got = array->chunk + done % stride;
        if (memcmp(got, pattern, lesser(period, length - done)) == 0)
            continue;
        size_t i = 0;
        while (got[i] == pattern[i])
            i++;
        tap_fail("out[%zu] is %d, expected %d", first + done + i, got[i], pattern[i]);
    }
}

void huge_expect_run(const struct huge_array *array, size_t width, size_t first, size_t length,
                     size_t key)
{
    for (size_t done = 0; done < length && !tap_failures(); done += CHUNK / width) {
        const size_t bytes =
            huge_fetch(array, (first + done) * width, lesser(CHUNK, (length - done) * width));
        if (get_item(array->chunk, width, 0) != key ||
            memcmp(array->chunk, array->chunk + width, bytes - width) != 0)
            tap_fail("the %zu keys from index %zu are not all %zu", bytes / width, first + done,
                     key);
    }
}

const unsigned char *huge_send_periodic_keys(const struct huge_array *array, size_t width,
                                             size_t limit)
{
    unsigned char *pattern = case_alloc(PERIOD * width);
    uint64_t random = 1;
    for (size_t i = 0; i < PERIOD; i++)
        set_item(pattern, width, i, random_below(&random, limit));
    huge_repeat(array, pattern, PERIOD * width);
    return pattern;
}

size_t periodic_repeats(size_t place, size_t end)
{
    return end / PERIOD + (place < end % PERIOD);
}

/* Arrays of 2^32 indices take too long to read whole, so they are checked in windows this long at
 * both ends of each run. */
enum { WINDOW = 20000 };

static void expect_indices(const struct huge_array *array, size_t bytes, size_t first,
                           const uint64_t *expected, size_t count)
{
    huge_fetch(array, first * bytes, count * bytes);
    size_t i = 0;
    while (i < count && get_item(array->chunk, bytes, i) == expected[i])
        i++;
    if (i < count)
        tap_fail("out[%zu] is %" PRIu64 ", expected %" PRIu64, first + i,
                 get_item(array->chunk, bytes, i), expected[i]);
}

void huge_expect_index_run(const struct huge_array *array, size_t bytes, size_t first,
                           size_t length, const uint64_t *places, size_t place_count, size_t stride)
{
    static uint64_t expected[WINDOW];
    const size_t count = lesser(WINDOW, length);
    for (size_t end = 0; end < 2; end++) {
        const size_t start = end * (length - count);
        for (size_t i = 0; i < count; i++)
            expected[i] = places[(start + i) % place_count] + (start + i) / place_count * stride;
        expect_indices(array, bytes, first + start, expected, count);
    }
}
