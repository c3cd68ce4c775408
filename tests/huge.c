/* Sizes that overflow 32-bit counts and offsets. The data passes through one chunk of host memory,
 * and is made so that checking it needs no reference of full size. */
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/suite.h"

#include <inttypes.h>

#define CHUNK (16 * MIB)
#define TWO_TO_32 ((size_t)1 << 32)

struct rig {
    const struct backend *backend;
    unsigned char *items; /* on the device, followed by a guard word */
    unsigned char *chunk;
    size_t bytes;
    parprim_plan *plan;
};

static const uint64_t guard = 0xa7a7a7a7a7a7a7a7;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool fits(parprim_status status)
{
    if (status == PARPRIM_ERROR_MEMORY)
        tap_skip("the GPU has too little memory");
    else
        MUST(status);
    return status == PARPRIM_OK;
}

static bool open_rig(struct rig *rig, const struct backend *backend, size_t bytes)
{
    void *items = NULL;
    void *chunk = NULL;
    MUST(parprim_alloc(backend->context, &chunk, CHUNK, PARPRIM_MEMORY_PINNED));
    const parprim_status status =
        parprim_alloc(backend->context, &items, bytes + sizeof guard, PARPRIM_MEMORY_DEVICE);
    *rig = (struct rig){backend, items, chunk, bytes, NULL};
    return fits(status);
}

static void copy(const struct rig *rig, void *to, const void *from, size_t bytes)
{
    MUST(parprim_copy(rig->backend->context, to, from, bytes, rig->backend->stream));
    MUST(parprim_synchronize(rig->backend->context, rig->backend->stream));
}

/* Brings up to `most` bytes from `offset` into the chunk, and returns how many. */
static size_t fetch(const struct rig *rig, size_t offset, size_t most)
{
    const size_t bytes = least(most, rig->bytes - offset);
    copy(rig, rig->chunk, rig->items + offset, bytes);
    return bytes;
}

static void place_guard(const struct rig *rig)
{
    copy(rig, rig->items + rig->bytes, &guard, sizeof guard);
}

static void check_guard(const struct rig *rig)
{
    uint64_t word = 0;
    copy(rig, &word, rig->items + rig->bytes, sizeof word);
    CHECK_EQUAL(word, guard);
}

/* Repeats the start of the chunk all over the items, by doubling on the device. */
static void repeat(const struct rig *rig, size_t period)
{
    copy(rig, rig->items, rig->chunk, period);
    for (size_t done = period; done < rig->bytes; done *= 2)
        copy(rig, rig->items + done, rig->items, least(done, rig->bytes - done));
    place_guard(rig);
}

static void test_scan_ones(const struct backend *backend)
{
    const size_t count = ((size_t)1 << 30) + 1;
    struct rig rig;
    if (!open_rig(&rig, backend, 4 * count) ||
        !fits(parprim_plan_scan(backend->context, &rig.plan, PARPRIM_U32, PARPRIM_SUM, count, 0)))
        return;
    set_item(rig.chunk, 4, 0, 1);
    repeat(&rig, 4);
    MUST(parprim_scan(rig.plan, rig.items, rig.items, count, backend->stream));
    for (size_t first = 0; first < count && !tap_failures(); first += CHUNK / 4) {
        const size_t items = fetch(&rig, 4 * first, CHUNK) / 4;
        size_t i = 0;
        while (i < items && get_item(rig.chunk, 4, i) == first + i + 1)
            i++;
        if (i < items)
            tap_fail("out[%zu] is %" PRIu64, first + i, get_item(rig.chunk, 4, i));
    }
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

/* A period that sums to 0 makes the output periodic too. Its length is odd, so an index that wraps
 * or a carry that is lost at a tile's edge shows. */
static void check_periodic_scan(struct rig *rig, size_t period, unsigned flags)
{
    const struct type *type = &types[PARPRIM_U8];
    unsigned char *expected = case_alloc(period);
    tap_label("U8 SUM, flags 0x%x, count %zu", flags, rig->bytes);
    fill_keys(type, UNIFORM, rig->chunk, period, flags);
    reference_scan(type, PARPRIM_SUM, 0, expected, rig->chunk, period);
    rig->chunk[0] -= expected[period - 1];
    reference_scan(type, PARPRIM_SUM, flags, expected, rig->chunk, period);
    repeat(rig, period);

    MUST(parprim_plan_scan(rig->backend->context, &rig->plan, type->id, PARPRIM_SUM, rig->bytes,
                           flags));
    MUST(parprim_scan(rig->plan, rig->items, rig->items, rig->bytes, rig->backend->stream));
    for (size_t first = 0; first < rig->bytes && !tap_failures(); first += period) {
        if (memcmp(rig->chunk, expected, fetch(rig, first, period)) == 0)
            continue;
        size_t i = 0;
        while (rig->chunk[i] == expected[i])
            i++;
        tap_fail("out[%zu] is %d, expected %d", first + i, rig->chunk[i], expected[i]);
    }
    check_guard(rig);
    MUST(parprim_plan_destroy(rig->plan));
}

static void test_scan_past_32_bits(const struct backend *backend)
{
    const size_t period = 4000037;
    struct rig rig;
    if (!open_rig(&rig, backend, (TWO_TO_32 / period + 2) * period))
        return;
    check_periodic_scan(&rig, period, 0);
    check_periodic_scan(&rig, period, PARPRIM_BACKWARD | PARPRIM_EXCLUSIVE);
}

static void expect_run(const struct rig *rig, size_t first, size_t length, size_t key)
{
    for (size_t done = 0; done < length && !tap_failures(); done += CHUNK) {
        const size_t bytes = fetch(rig, first + done, least(CHUNK, length - done));
        if (rig->chunk[0] != key || memcmp(rig->chunk, rig->chunk + 1, bytes - 1) != 0)
            tap_fail("the %zu keys from index %zu are not all %zu", bytes, first + done, key);
    }
}

static void test_sort_bytes(const struct backend *backend)
{
    const size_t count = TWO_TO_32 + 42;
    const size_t period = 1000003;
    size_t histogram[256] = {0};
    struct rig rig;
    if (!open_rig(&rig, backend, count) ||
        !fits(parprim_plan_sort(backend->context, &rig.plan, PARPRIM_U8, 0, count, 0)))
        return;
    fill_keys(&types[PARPRIM_U8], UNIFORM, rig.chunk, period, 1);
    for (size_t i = 0; i < period; i++)
        histogram[rig.chunk[i]] += count / period + (i < count % period);
    repeat(&rig, period);
    MUST(parprim_sort(rig.plan, rig.items, NULL, rig.items, NULL, count, backend->stream));
    for (size_t key = 0, first = 0; key < LENGTH(histogram); first += histogram[key++])
        expect_run(&rig, first, histogram[key], key);
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

/* Returns a checksum that ignores order. `skewed` puts most keys in one bucket of any radix. */
static uint64_t send_random_keys(const struct rig *rig, const struct type *type, bool skewed)
{
    const size_t width = type->bytes;
    uint64_t random = rig->bytes;
    uint64_t checksum = 0;
    for (size_t offset = 0; offset < rig->bytes; offset += CHUNK) {
        const size_t bytes = least(CHUNK, rig->bytes - offset);
        for (size_t i = 0, items = bytes / width; i < items; i++) {
            const uint64_t key = (random_next(&random) & type->ones) >> (skewed && i % 8 ? 17 : 0);
            set_item(rig->chunk, width, i, key);
            checksum += scramble(key);
        }
        copy(rig, rig->items + offset, rig->chunk, bytes);
    }
    place_guard(rig);
    return checksum;
}

static void check_sort(struct rig *rig, const struct type *type, size_t count, bool skewed)
{
    const size_t width = type->bytes;
    tap_label("%s, count %zu%s", type->name, count, skewed ? ", skewed" : "");
    rig->bytes = count * width;
    if (!fits(parprim_plan_sort(rig->backend->context, &rig->plan, type->id, 0, count, 0)))
        return;
    uint64_t lost = send_random_keys(rig, type, skewed);
    uint64_t previous = 0;
    MUST(parprim_sort(rig->plan, rig->items, NULL, rig->items, NULL, count, rig->backend->stream));
    for (size_t offset = 0; offset < rig->bytes; offset += CHUNK) {
        for (size_t i = 0, items = fetch(rig, offset, CHUNK) / width; i < items; i++) {
            const uint64_t key = get_item(rig->chunk, width, i);
            if (key < previous)
                tap_fail("keys_out[%zu] is below the key before it", offset / width + i);
            previous = key;
            lost -= scramble(key);
        }
    }
    CHECK_EQUAL(lost, 0);
    check_guard(rig);
    MUST(parprim_plan_destroy(rig->plan));
}

static void test_sort_words(const struct backend *backend)
{
    const size_t count = (size_t)1 << 28;
    struct rig rig;
    if (!open_rig(&rig, backend, 8 * count))
        return;
    check_sort(&rig, &types[PARPRIM_U32], count, false);
    check_sort(&rig, &types[PARPRIM_U64], count, false);
    check_sort(&rig, &types[PARPRIM_U32], count / 8 + 1, true);
    check_sort(&rig, &types[PARPRIM_U64], count / 8 + 1, true);
}

/* tests/sort.c has the smaller powers. */
static void test_sort_powers_of_two(const struct backend *backend)
{
    const size_t top = (size_t)1 << 26;
    struct rig rig;
    if (!open_rig(&rig, backend, 4 * (top + 1)))
        return;
    for (size_t power = (size_t)1 << 21; power <= top; power *= 2)
        for (size_t count = power - 1; count <= power + 1; count++)
            check_sort(&rig, &types[PARPRIM_U32], count, false);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"scan 2^30 + 1 ones", test_scan_ones, ON_GPU | NOT_QUICK},
        {"scan past 2^32 items", test_scan_past_32_bits, ON_GPU | NOT_QUICK},
        {"sort 2^32 + 42 bytes", test_sort_bytes, ON_GPU | NOT_QUICK},
        {"sort 2^28 words", test_sort_words, ON_GPU | NOT_QUICK},
        {"sort round the powers of two up to 2^26", test_sort_powers_of_two, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
