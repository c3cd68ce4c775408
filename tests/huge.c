/* Sizes that overflow 32-bit counts and offsets. The data passes through one chunk of host memory,
 * and is made so that checking it needs no reference of full size. */
#include "tests/support/array.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <inttypes.h>

#define CHUNK (16 * MIB)
#define TWO_TO_32 ((size_t)1 << 32)

/* Of the keys. It is odd, so an index that wraps at 2^32 lands on another key. */
enum { PERIOD = 1000003, BYTE_VALUES = 256 };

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

static void poison(const struct rig *rig)
{
    rig->chunk[0] = POISON;
    repeat(rig, 1);
}

static bool open_output(struct rig *rig, const struct backend *backend, size_t bytes)
{
    if (!open_rig(rig, backend, bytes))
        return false;
    poison(rig);
    return true;
}

/* Checks that the `length` bytes from `first` on are the pattern over and over. */
static void expect_periodic(const struct rig *rig, size_t first, size_t length,
                            const unsigned char *pattern, size_t period)
{
    const size_t stride = CHUNK / period * period;
    for (size_t done = 0; done < length && !tap_failures(); done += period) {
        if (done % stride == 0)
            fetch(rig, first + done, least(stride, length - done));
        const unsigned char *got = rig->chunk + done % stride;
        if (memcmp(got, pattern, least(period, length - done)) == 0)
            continue;
        size_t i = 0;
        while (got[i] == pattern[i])
            i++;
        tap_fail("out[%zu] is %d, expected %d", first + done + i, got[i], pattern[i]);
    }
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
    expect_periodic(rig, 0, rig->bytes, expected, period);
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

static void expect_run(const struct rig *rig, size_t width, size_t first, size_t length, size_t key)
{
    for (size_t done = 0; done < length && !tap_failures(); done += CHUNK / width) {
        const size_t bytes =
            fetch(rig, (first + done) * width, least(CHUNK, (length - done) * width));
        if (get_item(rig->chunk, width, 0) != key ||
            memcmp(rig->chunk, rig->chunk + width, bytes - width) != 0)
            tap_fail("the %zu keys from index %zu are not all %zu", bytes / width, first + done,
                     key);
    }
}

/* Fills the items with periodic keys below `limit`, and returns one period. */
static const unsigned char *send_periodic_keys(const struct rig *rig, size_t width, size_t limit)
{
    unsigned char *pattern = case_alloc(PERIOD * width);
    uint64_t random = 1;
    for (size_t i = 0; i < PERIOD; i++)
        set_item(pattern, width, i, random_below(&random, limit));
    memcpy(rig->chunk, pattern, PERIOD * width);
    repeat(rig, PERIOD * width);
    return pattern;
}

/* How many of the periodic keys before index `end` are at index `place` of their period. */
static size_t repeats(size_t place, size_t end)
{
    return end / PERIOD + (place < end % PERIOD);
}

/* Checks that the items from `first` up to `end` are the periodic keys of that range, sorted. */
static void expect_sorted(const struct rig *rig, size_t width, const unsigned char *pattern,
                          size_t first, size_t end)
{
    const size_t keys = (size_t)1 << 8 * width;
    size_t *histogram = case_alloc(keys * sizeof *histogram);
    for (size_t i = 0; i < PERIOD; i++)
        histogram[get_item(pattern, width, i)] += repeats(i, end) - repeats(i, first);
    for (size_t key = 0; key < keys; first += histogram[key++])
        expect_run(rig, width, first, histogram[key], key);
}

static void check_narrow_sort(const struct backend *backend, const struct type *type)
{
    const size_t count = TWO_TO_32 + 42;
    struct rig rig;
    if (!open_rig(&rig, backend, count * type->bytes) ||
        !fits(parprim_plan_sort(backend->context, &rig.plan, type->id, 0, count, 0)))
        return;
    const unsigned char *pattern = send_periodic_keys(&rig, type->bytes, type->ones + 1);
    MUST(parprim_sort(rig.plan, rig.items, NULL, rig.items, NULL, count, backend->stream));
    expect_sorted(&rig, type->bytes, pattern, 0, count);
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

static void test_sort_bytes(const struct backend *backend)
{
    check_narrow_sort(backend, &types[PARPRIM_U8]);
}

static void test_sort_16_bits(const struct backend *backend)
{
    check_narrow_sort(backend, &types[PARPRIM_U16]);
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
    const uint64_t checksum = send_random_keys(rig, type, skewed);
    MUST(parprim_sort(rig->plan, rig->items, NULL, rig->items, NULL, count, rig->backend->stream));
    expect_ascending(rig, width, 0, checksum);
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

/* tests/sort/sort.c has the smaller powers. */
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

/* Every tuning takes its paths for large arrays at this count. */
enum { LARGE_COUNT = (1 << 25) + 1001 };

/* Returns a checksum that ignores order. */
static uint64_t send_keys(const struct rig *rig, size_t width, uint64_t (*key_at)(size_t index))
{
    uint64_t checksum = 0;
    for (size_t offset = 0; offset < rig->bytes; offset += CHUNK) {
        const size_t bytes = least(CHUNK, rig->bytes - offset);
        for (size_t i = 0, first = offset / width; i < bytes / width; i++) {
            const uint64_t key = key_at(first + i);
            set_item(rig->chunk, width, i, key);
            checksum += scramble(key);
        }
        copy(rig, rig->items + offset, rig->chunk, bytes);
    }
    place_guard(rig);
    return checksum;
}

enum { IGNORED_BITS = 12, IGNORED_MASK = (1 << IGNORED_BITS) - 1 };

/* The ignored bits fall along the input, so a stable sort leaves them falling among ties. */
static uint64_t range_key(size_t index)
{
    return scramble(index) >> (32 + IGNORED_BITS) << IGNORED_BITS |
           (IGNORED_MASK - (index << IGNORED_BITS) / LARGE_COUNT);
}

static void test_sort_range(const struct backend *backend)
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
static void test_sort_skewed_pairs(const struct backend *backend)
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

/* The run of `length` indices at `first` goes through `places`, then again `stride` higher, ... */
static void expect_index_run(const struct rig *rig, size_t bytes, size_t first, size_t length,
                             const uint64_t *places, size_t place_count, size_t stride)
{
    static uint64_t expected[WINDOW];
    const size_t count = least(WINDOW, length);
    for (size_t end = 0; end < 2; end++) {
        const size_t start = end * (length - count);
        for (size_t i = 0; i < count; i++)
            expected[i] = places[(start + i) % place_count] + (start + i) / place_count * stride;
        expect_indices(rig, bytes, first + start, expected, count);
    }
}

static void expect_argsort(const struct rig *indices, const unsigned char *pattern, size_t count)
{
    uint64_t *places = case_alloc(PERIOD * sizeof *places);
    for (size_t key = 0, first = 0; key < BYTE_VALUES; key++) {
        size_t place_count = 0;
        size_t length = 0;
        for (size_t i = 0; i < PERIOD; i++) {
            if (pattern[i] == key) {
                places[place_count++] = i;
                length += repeats(i, count);
            }
        }
        REQUIRE(place_count > 0);
        expect_index_run(indices, 8, first, length, places, place_count, PERIOD);
        first += length;
    }
    check_guard(indices);
}

/* The gather and the scatter put every index to use. */
static void test_argsort(const struct backend *backend)
{
    const size_t count = TWO_TO_32 + PERIOD;
    parprim_context *context = backend->context;
    struct rig keys, indices, sorted;
    if (!open_rig(&keys, backend, count) || !open_output(&indices, backend, 8 * count) ||
        !fits(parprim_plan_sort(context, &keys.plan, PARPRIM_U8, 8, count, PARPRIM_INDICES)))
        return;
    const unsigned char *pattern = send_periodic_keys(&keys, 1, BYTE_VALUES);
    tap_label("argsort");
    MUST(parprim_sort(keys.plan, NULL, indices.items, keys.items, NULL, count, backend->stream));
    expect_argsort(&indices, pattern, count);
    MUST(parprim_plan_destroy(keys.plan));

    tap_label("gather");
    if (!open_output(&sorted, backend, count))
        return;
    MUST(parprim_plan_gather(context, &sorted.plan, 1, count, PARPRIM_INDEX_64));
    MUST(parprim_gather(sorted.plan, sorted.items, keys.items, indices.items, count, count,
                        backend->stream));
    expect_sorted(&sorted, 1, pattern, 0, count);
    check_guard(&sorted);
    MUST(parprim_plan_destroy(sorted.plan));

    tap_label("scatter");
    poison(&keys);
    MUST(parprim_plan_scatter(context, &keys.plan, 1, count, PARPRIM_INDEX_64));
    MUST(parprim_scatter(keys.plan, keys.items, sorted.items, indices.items, count, count,
                         backend->stream));
    expect_periodic(&keys, 0, count, pattern, PERIOD);
    check_guard(&keys);
    MUST(parprim_plan_destroy(keys.plan));
}

/* One segment is longer than 2^32, and those after it are of every size. */
static void test_segments(const struct backend *backend)
{
    static const uint64_t offsets[] = {7,
                                       1000,
                                       TWO_TO_32 + 1500,
                                       TWO_TO_32 + 1530,
                                       TWO_TO_32 + 1530,
                                       TWO_TO_32 + 2500,
                                       TWO_TO_32 + 9000,
                                       TWO_TO_32 + 3000000};
    const size_t segments = LENGTH(offsets) - 1;
    const size_t end = offsets[segments];
    const size_t count = end + 9;
    struct array bounds = array_create(backend, sizeof offsets);
    struct rig rig;
    if (!open_rig(&rig, backend, count) ||
        !fits(parprim_plan_sort_segments(backend->context, &rig.plan, PARPRIM_U8, 0, count,
                                         segments, PARPRIM_INDEX_64)))
        return;
    const unsigned char *pattern = send_periodic_keys(&rig, 1, BYTE_VALUES);
    MUST(parprim_sort_segments(rig.plan, rig.items, NULL, rig.items, NULL,
                               array_put(&bounds, offsets, sizeof offsets, 0), count, segments,
                               backend->stream));
    expect_periodic(&rig, 0, offsets[0], pattern, PERIOD);
    for (size_t segment = 0; segment < segments; segment++)
        expect_sorted(&rig, 1, pattern, offsets[segment], offsets[segment + 1]);
    for (size_t i = end; i < count; i++)
        expect_run(&rig, 1, i, 1, pattern[i % PERIOD]);
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

/* A few greatest keys lie round index 2^32. Millions tie for the remaining places. */
static void test_top_k(const struct backend *backend)
{
    enum { K = 1000, LIMIT = 100, PLANTED = 5 };
    const size_t length = TWO_TO_32 + PERIOD;
    uint64_t positions[K] = {TWO_TO_32 + 5, PERIOD + 5, TWO_TO_32 - 1, TWO_TO_32, length - 1};
    unsigned char keys[K] = {255, 200, 200, 200, 200};
    struct array keys_out = array_create(backend, sizeof keys);
    struct array positions_out = array_create(backend, sizeof positions);
    struct rig rig;
    if (!open_rig(&rig, backend, length) ||
        !fits(parprim_plan_top_k(backend->context, &rig.plan, PARPRIM_U8, 8, K, length, 1,
                                 PARPRIM_DESCENDING | PARPRIM_INDICES)))
        return;
    const unsigned char *pattern = send_periodic_keys(&rig, 1, LIMIT);
    for (size_t i = 0; i < PLANTED; i++)
        copy(&rig, rig.items + positions[i], &keys[i], 1);
    for (size_t i = 0, found = PLANTED; i < PERIOD && found < K; i++) {
        if (pattern[i] == LIMIT - 1) {
            keys[found] = pattern[i];
            positions[found++] = i;
        }
    }
    MUST(parprim_top_k(rig.plan, array_put(&keys_out, NULL, sizeof keys, 0),
                       array_put(&positions_out, NULL, sizeof positions, 0), rig.items, NULL, K,
                       length, 1, length, backend->stream));
    array_expect(&keys_out, "keys_out", keys, 1, K, NULL);
    array_expect(&positions_out, "values_out", positions, 8, K, NULL);
    MUST(parprim_plan_destroy(rig.plan));
}

/* Each bucket repeats its share of one period. The last few begin past 2^32. */
static void test_multisplit(const struct backend *backend)
{
    enum { BEGIN_BIT = 1, END_BIT = 7, BUCKETS = 1 << (END_BIT - BEGIN_BIT) };
    const size_t count = TWO_TO_32 + TWO_TO_32 / 16;
    uint64_t offsets[BUCKETS + 1] = {0};
    unsigned char *share = case_alloc(PERIOD);
    struct array offsets_out = array_create(backend, sizeof offsets);
    struct rig rig;
    if (!open_rig(&rig, backend, count) ||
        !fits(parprim_plan_multisplit_bits(backend->context, &rig.plan, PARPRIM_U8, 0, BEGIN_BIT,
                                           END_BIT, count, PARPRIM_INDEX_64)))
        return;
    const unsigned char *pattern = send_periodic_keys(&rig, 1, BYTE_VALUES);
    MUST(parprim_multisplit_bits(rig.plan, rig.items, NULL,
                                 array_put(&offsets_out, NULL, sizeof offsets, 0), rig.items, NULL,
                                 count, backend->stream));
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) {
        size_t period = 0;
        size_t length = 0;
        for (size_t i = 0; i < PERIOD; i++) {
            if ((unsigned)(pattern[i] >> BEGIN_BIT) % BUCKETS == bucket) {
                share[period++] = pattern[i];
                length += repeats(i, count);
            }
        }
        REQUIRE(period > 0);
        expect_periodic(&rig, offsets[bucket], length, share, period);
        offsets[bucket + 1] = offsets[bucket] + length;
    }
    array_expect(&offsets_out, "offsets_out", offsets, 8, BUCKETS + 1, NULL);
    check_guard(&rig);
    MUST(parprim_plan_destroy(rig.plan));
}

/* Sorted bytes, in which each key has a run of the same length. The long kind pass 2^32. */
enum { LONG_RUN = (1 << 24) + 300007, SHORT_RUN = 100003 };

static bool open_runs(struct rig *rig, const struct backend *backend, size_t run)
{
    if (!open_rig(rig, backend, BYTE_VALUES * run))
        return false;
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const struct rig part = {backend, rig->items + key * run, rig->chunk, run, NULL};
        const size_t bytes = least(run, MIB);
        memset(rig->chunk, (int)key, bytes);
        repeat(&part, bytes);
    }
    return true;
}

static void test_merge(const struct backend *backend)
{
    const size_t run = LONG_RUN + SHORT_RUN;
    const size_t count = BYTE_VALUES * run;
    struct rig a, b, keys, indices;
    if (!open_output(&indices, backend, 8 * count) || !open_output(&keys, backend, count) ||
        !open_runs(&a, backend, LONG_RUN) || !open_runs(&b, backend, SHORT_RUN) ||
        !fits(parprim_plan_merge(backend->context, &a.plan, PARPRIM_U8, 8, count, PARPRIM_INDICES)))
        return;
    MUST(parprim_merge(a.plan, keys.items, indices.items, a.items, NULL, b.items, NULL, a.bytes,
                       b.bytes, backend->stream));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const uint64_t from_a = key * LONG_RUN;
        const uint64_t from_b = a.bytes + key * SHORT_RUN;
        expect_run(&keys, 1, key * run, run, key);
        expect_index_run(&indices, 8, key * run, LONG_RUN, &from_a, 1, 1);
        expect_index_run(&indices, 8, key * run + LONG_RUN, SHORT_RUN, &from_b, 1, 1);
    }
    check_guard(&keys);
    check_guard(&indices);
    MUST(parprim_plan_destroy(a.plan));
}

static void check_search(struct rig *out, const struct rig *queries, const struct rig *sorted,
                         unsigned flags)
{
    const size_t bytes = flags & PARPRIM_INDEX_64 ? 8 : 4;
    const size_t run = queries->bytes / BYTE_VALUES;
    tap_label("%zu queries in %zu keys, flags 0x%x", queries->bytes, sorted->bytes, flags);
    out->bytes = bytes * queries->bytes;
    poison(out);
    MUST(parprim_plan_search(out->backend->context, &out->plan, PARPRIM_U8, queries->bytes, flags));
    MUST(parprim_search(out->plan, out->items, queries->items, sorted->items, queries->bytes,
                        sorted->bytes, out->backend->stream));
    for (size_t key = 0; key < BYTE_VALUES; key++) {
        const size_t runs_before = key + (flags & PARPRIM_UPPER_BOUND ? 1 : 0);
        const uint64_t bound = runs_before * (sorted->bytes / BYTE_VALUES);
        expect_index_run(out, bytes, key * run, run, &bound, 1, 0);
    }
    check_guard(out);
    MUST(parprim_plan_destroy(out->plan));
}

static void test_search(const struct backend *backend)
{
    struct rig many, few, out;
    if (!open_rig(&out, backend, (size_t)4 * BYTE_VALUES * LONG_RUN) ||
        !open_runs(&many, backend, LONG_RUN) || !open_runs(&few, backend, 3))
        return;
    check_search(&out, &few, &many, PARPRIM_INDEX_64);
    check_search(&out, &few, &many, PARPRIM_INDEX_64 | PARPRIM_UPPER_BOUND);
    check_search(&out, &many, &few, 0);
}

static void check_count_out(const struct rig *count_out, uint64_t expected)
{
    fetch(count_out, 0, sizeof expected);
    CHECK_EQUAL(get_item(count_out->chunk, sizeof expected, 0), expected);
    check_guard(count_out);
}

/* The items are their own flags, and all but one in each period are kept, so that the places in the
 * output pass 2^32 too. The rejected ones are zeros. */
static void test_select(const struct backend *backend)
{
    const size_t periods = TWO_TO_32 / PERIOD + 2;
    const size_t count = periods * PERIOD;
    const size_t kept = count - periods;
    unsigned char *pattern = case_alloc(PERIOD);
    struct rig in, out, count_out;
    if (!open_rig(&in, backend, count) || !open_output(&out, backend, count) ||
        !open_output(&count_out, backend, 8))
        return;
    for (size_t i = 1; i < PERIOD; i++)
        pattern[i] = (unsigned char)(1 + scramble(i) % (BYTE_VALUES - 1));
    memcpy(in.chunk, pattern, PERIOD);
    repeat(&in, PERIOD);

    MUST(parprim_plan_select(backend->context, &in.plan, 1, count, PARPRIM_KEEP_REJECTED));
    MUST(parprim_select(in.plan, out.items, (uint64_t *)(void *)count_out.items, in.items, in.items,
                        count, backend->stream));
    check_count_out(&count_out, kept);
    expect_periodic(&out, 0, kept, pattern + 1, PERIOD - 1);
    expect_run(&out, 1, kept, periods, 0);
    check_guard(&out);
    MUST(parprim_plan_destroy(in.plan));

    out.bytes = 8 * periods;
    poison(&out);
    MUST(parprim_plan_select_if(backend->context, &in.plan, PARPRIM_U8, PARPRIM_EQ, count,
                                PARPRIM_INDICES | PARPRIM_INDEX_64 | PARPRIM_BACKWARD));
    MUST(parprim_select_if(in.plan, out.items, (uint64_t *)(void *)count_out.items, in.items,
                           pattern, count, backend->stream));
    check_count_out(&count_out, periods);
    fetch(&out, 0, out.bytes);
    for (size_t i = 0; i < periods; i++)
        CHECK_EQUAL(get_item(out.chunk, 8, i), (periods - 1 - i) * PERIOD);
    check_guard(&out);
    MUST(parprim_plan_destroy(in.plan));
}

static void test_long_run(const struct backend *backend)
{
    static const unsigned char tail[] = {1, 1, 2};
    static const unsigned char heads[] = {POISON, 1, 2};
    const uint64_t lengths[] = {TWO_TO_32 + 42, 2, 1};
    struct rig in, out, lengths_out, count_out;
    if (!open_output(&in, backend, lengths[0] + sizeof tail) ||
        !open_output(&out, backend, sizeof heads) ||
        !open_output(&lengths_out, backend, sizeof lengths) || !open_output(&count_out, backend, 8))
        return;
    copy(&in, in.items + lengths[0], tail, sizeof tail);
    MUST(parprim_plan_unique(backend->context, &in.plan, PARPRIM_U8, in.bytes, PARPRIM_INDEX_64));
    MUST(parprim_unique(in.plan, out.items, lengths_out.items, (uint64_t *)(void *)count_out.items,
                        in.items, in.bytes, backend->stream));
    check_count_out(&count_out, LENGTH(heads));
    fetch(&out, 0, sizeof heads);
    fetch(&lengths_out, 0, sizeof lengths);
    for (size_t i = 0; i < LENGTH(heads); i++) {
        CHECK_EQUAL(out.chunk[i], heads[i]);
        CHECK_EQUAL(get_item(lengths_out.chunk, 8, i), lengths[i]);
    }
    check_guard(&out);
    check_guard(&lengths_out);
    MUST(parprim_plan_destroy(in.plan));
}

/* Each call works in place on what the last one left. */
static void test_elementwise(const struct backend *backend)
{
    enum { PLANS = 7, ITEM = 3, CYCLE = ITEM * BYTE_VALUES };
    static const unsigned char item[ITEM] = {7, 20, 60}, reversed[ITEM] = {60, 20, 7};
    const size_t count = TWO_TO_32 + 41; /* a multiple of ITEM */
    const uint64_t low = 0, high = 64, thirds[] = {count / ITEM, count / ITEM, 0, count / ITEM};
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    struct array counts = array_create(backend, sizeof thirds);
    struct rig rig;
    parprim_plan *plans[PLANS] = {0};
    if (!open_output(&rig, backend, count))
        return;
    MUST(parprim_plan_fill(context, &plans[0], ITEM, count / ITEM, 0));
    MUST(parprim_plan_reverse(context, &plans[1], 1, count, 0));
    MUST(parprim_plan_histogram_even(context, &plans[2], PARPRIM_U8, count, LENGTH(thirds), 0));
    MUST(parprim_plan_difference(context, &plans[3], PARPRIM_U8, count, 0));
    MUST(parprim_plan_apply(context, &plans[4], PARPRIM_U8, PARPRIM_SUM, count, 0));
    MUST(parprim_plan_convert(context, &plans[5], PARPRIM_I8, PARPRIM_U8, count, 0));
    MUST(parprim_plan_sequence(context, &plans[6], PARPRIM_U8, count, 0));

    MUST(parprim_fill(plans[0], rig.items, item, count / ITEM, stream));
    MUST(parprim_reverse(plans[1], rig.items, rig.items, count, stream));
    MUST(parprim_histogram_even(plans[2], array_put(&counts, NULL, sizeof thirds, 0), rig.items,
                                &low, &high, count, LENGTH(thirds), stream));
    array_expect(&counts, "counts_out", thirds, sizeof *thirds, LENGTH(thirds), NULL);

    MUST(parprim_difference(plans[3], rig.items, rig.items, count, stream));
    MUST(parprim_apply(plans[4], rig.items, rig.items, &item[0], count, stream));
    MUST(parprim_convert(plans[5], rig.items, rig.items, count, stream));
    unsigned char pattern[CYCLE];
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(reversed[(i + 1) % ITEM] - reversed[i % ITEM] + item[0]);
    expect_periodic(&rig, 1, count - 1, pattern, CYCLE);

    MUST(parprim_sequence(plans[6], rig.items, &item[1], &item[0], count, stream));
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(item[1] + i * item[0]);
    expect_periodic(&rig, 0, count, pattern, CYCLE);
    check_guard(&rig);
    for (size_t i = 0; i < PLANS; i++)
        MUST(parprim_plan_destroy(plans[i]));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"scan 2^30 + 1 ones", test_scan_ones, ON_GPU | NOT_QUICK},
        {"scan past 2^32 items", test_scan_past_32_bits, ON_GPU | NOT_QUICK},
        {"sort 2^32 + 42 bytes", test_sort_bytes, ON_GPU | NOT_QUICK},
        {"sort 2^32 + 42 keys of 16 bits", test_sort_16_bits, ON_GPU | NOT_QUICK},
        {"sort 2^28 words", test_sort_words, ON_GPU | NOT_QUICK},
        {"sort round the powers of two up to 2^26", test_sort_powers_of_two, ON_GPU | NOT_QUICK},
        {"sort a bit range of 2^25 keys", test_sort_range, ON_GPU | NOT_QUICK},
        {"sort 2^25 skewed pairs", test_sort_skewed_pairs, ON_GPU | NOT_QUICK},
        {"argsort, gather and scatter past 2^32 items", test_argsort, ON_GPU | NOT_QUICK},
        {"segments past 2^32 items", test_segments, ON_GPU | NOT_QUICK},
        {"top-k past 2^32 items", test_top_k, ON_GPU | NOT_QUICK},
        {"multisplit past 2^32 items", test_multisplit, ON_GPU | NOT_QUICK},
        {"merge past 2^32 items", test_merge, ON_GPU | NOT_QUICK},
        {"search past 2^32 keys and queries", test_search, ON_GPU | NOT_QUICK},
        {"select past 2^32 items", test_select, ON_GPU | NOT_QUICK},
        {"select the head of a run of 2^32 + 42 items", test_long_run, ON_GPU | NOT_QUICK},
        {"element-wise calls and a histogram past 2^32 items", test_elementwise,
         ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
