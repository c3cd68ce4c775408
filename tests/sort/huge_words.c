/* Sorts of 2^21 to 2^28 wide keys, checked by their order and a checksum. */
#include "tests/large/cases.h"
#include "tests/support/random.h"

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
static uint64_t send_keys(const struct rig *rig, size_t width, key_fn *key_at)
{
    uint64_t checksum = 0;
    for (size_t offset = 0; offset < rig->bytes; offset += CHUNK) {
        const size_t bytes = lesser(CHUNK, rig->bytes - offset);
        for (size_t i = 0, first = offset / width; i < bytes / width; i++) {
            const uint64_t key = key_at(first + i) >> (64 - 8 * width);
            set_item(rig->chunk, width, i, key);
            checksum += scramble(key);
        }
        device_copy(rig->backend, rig->items + offset, rig->chunk, bytes);
    }
    place_guard(rig);
    return checksum;
}

/* The keys must have the checksum, and ascend once their `flipped` bits are inverted. */
static void expect_ascending(const struct rig *rig, size_t width, uint64_t flipped,
                             uint64_t checksum)
{
    uint64_t previous = 0;
    uint64_t sum = 0;
    for (size_t offset = 0; offset < rig->bytes; offset += CHUNK) {
        for (size_t i = 0, items = fetch(rig, offset, CHUNK) / width; i < items; i++) {
            const uint64_t key = get_item(rig->chunk, width, i);
            if ((key ^ flipped) < previous)
                tap_fail("keys_out[%zu] is out of order", offset / width + i);
            previous = key ^ flipped;
            sum += scramble(key);
        }
    }
    CHECK_EQUAL(sum, checksum);
    check_guard(rig);
}

static void check_sort(struct rig *rig, const struct type *type, size_t count, bool skewed)
{
    const size_t width = type->bytes;
    tap_label("%s, count %zu%s", type->name, count, skewed ? ", skewed" : "");
    rig->bytes = count * width;
    if (!fits(parprim_plan_sort(rig->backend->context, &rig->plan, type->id, 0, count, 0)))
        return;
    const uint64_t checksum = send_keys(rig, width, skewed ? crowded_key : uniform_key);
    MUST(parprim_sort(rig->plan, rig->items, NULL, rig->items, NULL, count, rig->backend->stream));
    expect_ascending(rig, width, 0, checksum);
    MUST(parprim_plan_destroy(rig->plan));
}

void test_sort_words(const struct backend *backend)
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

/* tests/sort/sort.c has the smaller powers. */
void test_sort_powers_of_two(const struct backend *backend)
{
    const size_t top = (size_t)1 << 26;
    struct rig rig;
    if (!open_rig(&rig, backend, 4 * (top + 1)))
        return;
    for (size_t power = (size_t)1 << 21; power <= top; power *= 2)
        for (size_t count = power - 1; count <= power + 1; count++)
            check_sort(&rig, &types[PARPRIM_U32], count, false);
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

void test_sort_range(const struct backend *backend)
{
    struct rig rig;
    if (!open_rig(&rig, backend, (size_t)4 * LARGE_COUNT) ||
        !fits(parprim_plan_sort_bits(backend->context, &rig.plan, PARPRIM_U32, 0, IGNORED_BITS, 32,
                                     LARGE_COUNT, 0)))
        return;
    const uint64_t checksum = send_keys(&rig, 4, range_key);
    MUST(parprim_sort(rig.plan, rig.items, NULL, rig.items, NULL, LARGE_COUNT, backend->stream));
    expect_ascending(&rig, 4, IGNORED_MASK, checksum);
    MUST(parprim_plan_destroy(rig.plan));
}

/* Most keys have only 24 bits, and so have ties. */
static uint64_t skewed_key(size_t index)
{
    return scramble(index) >> (index % 8 ? 40 : 0);
}

/* Pairs of the input that strictly ascend by key and then index are its stable sort. */
void test_sort_skewed_pairs(const struct backend *backend)
{
    struct rig keys, indices;
    if (!open_rig(&keys, backend, (size_t)8 * LARGE_COUNT) ||
        !open_output(&indices, backend, (size_t)4 * LARGE_COUNT) ||
        !fits(parprim_plan_sort(backend->context, &keys.plan, PARPRIM_U64, 4, LARGE_COUNT,
                                PARPRIM_INDICES)))
        return;
    const uint64_t checksum = send_keys(&keys, 8, skewed_key);
    MUST(parprim_sort(keys.plan, keys.items, indices.items, keys.items, NULL, LARGE_COUNT,
                      backend->stream));
    expect_ascending(&keys, 8, 0, checksum);
    uint64_t previous = 0;
    for (size_t first = 0; first < LARGE_COUNT && !tap_failures(); first += CHUNK / 8) {
        const size_t items = fetch(&keys, 8 * first, CHUNK) / 8;
        fetch(&indices, 4 * first, 4 * items);
        for (size_t i = 0; i < items; i++) {
            const uint64_t key = get_item(keys.chunk, 8, i);
            const uint64_t index = get_item(indices.chunk, 4, i);
            const bool unstable = first + i > 0 && key == skewed_key(previous) && index <= previous;
            if (index >= LARGE_COUNT || key != skewed_key(index) || unstable)
                tap_fail("values_out[%zu] is %" PRIu64, first + i, index);
            previous = index;
        }
    }
    check_guard(&indices);
    MUST(parprim_plan_destroy(keys.plan));
}
