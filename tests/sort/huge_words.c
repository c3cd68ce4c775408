/* Sorts of 2^21 to 2^28 wide keys, checked by their order and a checksum. */
#include "tests/support/rig.h"

#include <inttypes.h>

/* Gives the key at an index; one of 4 bytes is the upper half. */
typedef uint64_t key_fn(size_t index);

static uint64_t uniform_key(size_t index)
{
    return scramble(~index);
}

/* Most fall in one bucket of any radix. */
static uint64_t crowded_key(size_t index)
{
    return uniform_key(index) >> (index % 8 ? 17 : 0);
}

/* Returns a checksum that ignores order. */
static uint64_t send_keys(const struct huge_array *array, size_t width, key_fn *key_at)
{
    uint64_t checksum = 0;
    for (size_t offset = 0; offset < array->bytes; offset += CHUNK) {
        const size_t bytes = lesser(CHUNK, array->bytes - offset);
        for (size_t i = 0, first = offset / width; i < bytes / width; i++) {
            const uint64_t key = key_at(first + i) >> (64 - 8 * width);
            set_item(array->chunk, width, i, key);
            checksum += scramble(key);
        }
        device_copy(case_backend(), array->items + offset, array->chunk, bytes);
    }
    huge_place_guard(array);
    return checksum;
}

/* The keys must have the checksum, and ascend once their `flipped` bits are inverted. */
static void expect_ascending(const struct huge_array *array, size_t width, uint64_t flipped,
                             uint64_t checksum)
{
    uint64_t previous = 0;
    uint64_t sum = 0;
    for (size_t offset = 0; offset < array->bytes; offset += CHUNK) {
        for (size_t i = 0, items = huge_fetch(array, offset, CHUNK) / width; i < items; i++) {
            const uint64_t key = get_item(array->chunk, width, i);
            if ((key ^ flipped) < previous)
                tap_fail("keys_out[%zu] is out of order", offset / width + i);
            previous = key ^ flipped;
            sum += scramble(key);
        }
    }
    CHECK_EQUAL(sum, checksum);
    huge_expect_guard(array);
}

static void check_sort(struct huge_array *array, const struct type *type, size_t count, bool skewed)
{
    parprim_plan *plan = NULL;
    const size_t width = type->bytes;
    tap_label("%s, count %zu%s", type->name, count, skewed ? ", skewed" : "");
    array->bytes = count * width;
    if (!PLAN_FITS(&plan, parprim_plan_sort, type->id, 0, count, 0))
        return;
    const uint64_t checksum = send_keys(array, width, skewed ? crowded_key : uniform_key);
    MUST(parprim_sort(plan, array->items, NULL, array->items, NULL, count, case_stream()));
    expect_ascending(array, width, 0, checksum);
    drop_plan(&plan);
}

TEST("sort 2^28 words", HUGE_CASE)
{
    const size_t count = (size_t)1 << 28;
    struct huge_array array;
    if (!huge_create(&array, 8 * count))
        return;
    check_sort(&array, &types[PARPRIM_U32], count, false);
    check_sort(&array, &types[PARPRIM_U64], count, false);
    check_sort(&array, &types[PARPRIM_U32], count / 8 + 1, true);
    check_sort(&array, &types[PARPRIM_U64], count / 8 + 1, true);
}

/* tests/sort/sort.c has the smaller powers. */
TEST("sort round the powers of two up to 2^26", HUGE_CASE)
{
    const size_t top = (size_t)1 << 26;
    struct huge_array array;
    if (!huge_create(&array, 4 * (top + 1)))
        return;
    for (size_t power = (size_t)1 << 21; power <= top; power *= 2)
        for (size_t count = power - 1; count <= power + 1; count++)
            check_sort(&array, &types[PARPRIM_U32], count, false);
}

/* Every tuning takes its paths for large arrays at this count. */
enum { LARGE_COUNT = (1 << 25) + 1001 };

enum { IGNORED_BITS = 12, IGNORED_MASK = (1 << IGNORED_BITS) - 1 };

/* The ignored bits fall along the input, so a stable sort leaves them falling among ties. */
static uint64_t range_key(size_t index)
{
    const uint64_t ignored = IGNORED_MASK - (index << IGNORED_BITS) / LARGE_COUNT;
    return (scramble(index) >> (32 + IGNORED_BITS) << IGNORED_BITS | ignored) << 32;
}

TEST("sort a bit range of 2^25 keys", HUGE_CASE)
{
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, (size_t)4 * LARGE_COUNT) ||
        !PLAN_FITS(&plan, parprim_plan_sort_bits, PARPRIM_U32, 0, IGNORED_BITS, 32, LARGE_COUNT, 0))
        return;
    const uint64_t checksum = send_keys(&array, 4, range_key);
    MUST(parprim_sort(plan, array.items, NULL, array.items, NULL, LARGE_COUNT, backend->stream));
    expect_ascending(&array, 4, IGNORED_MASK, checksum);
}

/* Most keys have only 24 bits, and so have ties. */
static uint64_t skewed_key(size_t index)
{
    return scramble(index) >> (index % 8 ? 40 : 0);
}

/* Pairs of the input that strictly ascend by key and then index are its stable sort. */
TEST("sort 2^25 skewed pairs", HUGE_CASE)
{
    struct huge_array keys, indices;
    parprim_plan *plan = NULL;
    if (!huge_create(&keys, (size_t)8 * LARGE_COUNT) ||
        !huge_create_poisoned(&indices, (size_t)4 * LARGE_COUNT) ||
        !PLAN_FITS(&plan, parprim_plan_sort, PARPRIM_U64, 4, LARGE_COUNT, PARPRIM_INDICES))
        return;
    const uint64_t checksum = send_keys(&keys, 8, skewed_key);
    MUST(parprim_sort(plan, keys.items, indices.items, keys.items, NULL, LARGE_COUNT,
                      backend->stream));
    expect_ascending(&keys, 8, 0, checksum);
    uint64_t previous = 0;
    for (size_t first = 0; first < LARGE_COUNT && !tap_failures(); first += CHUNK / 8) {
        const size_t items = huge_fetch(&keys, 8 * first, CHUNK) / 8;
        huge_fetch(&indices, 4 * first, 4 * items);
        for (size_t i = 0; i < items; i++) {
            const uint64_t key = get_item(keys.chunk, 8, i);
            const uint64_t index = get_item(indices.chunk, 4, i);
            const bool unstable = first + i > 0 && key == skewed_key(previous) && index <= previous;
            if (index >= LARGE_COUNT || key != skewed_key(index) || unstable)
                tap_fail("values_out[%zu] is %" PRIu64, first + i, index);
            previous = index;
        }
    }
    huge_expect_guard(&indices);
}
