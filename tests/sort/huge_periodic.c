/* The sort family on more than 2^32 narrow keys, which repeat with a period. */
#include "tests/support/rig.h"

/* Checks that the items from `first` up to `end` are the periodic keys of that range, sorted. */
static void expect_sorted(const struct huge_array *array, size_t width,
                          const unsigned char *pattern, size_t first, size_t end)
{
    const size_t keys = (size_t)1 << 8 * width;
    size_t *histogram = case_alloc(keys * sizeof *histogram);
    for (size_t i = 0; i < PERIOD; i++)
        histogram[get_item(pattern, width, i)] +=
            periodic_repeats(i, end) - periodic_repeats(i, first);
    for (size_t key = 0; key < keys; first += histogram[key++])
        huge_expect_run(array, width, first, histogram[key], key);
}

static void check_narrow_sort(const struct backend *backend, const struct type *type)
{
    const size_t count = TWO_TO_32 + 42;
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, count * type->bytes) ||
        !PLAN_FITS(&plan, parprim_plan_sort, type->id, 0, count, 0))
        return;
    const unsigned char *pattern = huge_send_periodic_keys(&array, type->bytes, type->ones + 1);
    MUST(parprim_sort(plan, array.items, NULL, array.items, NULL, count, backend->stream));
    expect_sorted(&array, type->bytes, pattern, 0, count);
    huge_expect_guard(&array);
    drop_plan(&plan);
}

TEST("sort 2^32 + 42 bytes", HUGE_CASE)
{
    check_narrow_sort(backend, &types[PARPRIM_U8]);
}

TEST("sort 2^32 + 42 keys of 16 bits", HUGE_CASE)
{
    check_narrow_sort(backend, &types[PARPRIM_U16]);
}

static void expect_argsort(const struct huge_array *indices, const unsigned char *pattern,
                           size_t count)
{
    uint64_t *places = case_alloc(PERIOD * sizeof *places);
    for (size_t key = 0, first = 0; key < BYTE_VALUES; key++) {
        size_t place_count = 0;
        size_t length = 0;
        for (size_t i = 0; i < PERIOD; i++) {
            if (pattern[i] == key) {
                places[place_count++] = i;
                length += periodic_repeats(i, count);
            }
        }
        REQUIRE(place_count > 0);
        huge_expect_index_run(indices, 8, first, length, places, place_count, PERIOD);
        first += length;
    }
    huge_expect_guard(indices);
}

/* The gather and the scatter put every index to use. */
TEST("argsort, gather and scatter past 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + PERIOD;
    struct huge_array keys, indices, sorted;
    parprim_plan *plan = NULL;
    if (!huge_create(&keys, count) || !huge_create_poisoned(&indices, 8 * count) ||
        !PLAN_FITS(&plan, parprim_plan_sort, PARPRIM_U8, 8, count, PARPRIM_INDICES))
        return;
    const unsigned char *pattern = huge_send_periodic_keys(&keys, 1, BYTE_VALUES);
    tap_label("argsort");
    MUST(parprim_sort(plan, NULL, indices.items, keys.items, NULL, count, backend->stream));
    expect_argsort(&indices, pattern, count);
    drop_plan(&plan);

    tap_label("gather");
    if (!huge_create_poisoned(&sorted, count))
        return;
    PLAN(&plan, parprim_plan_gather, 1, count, PARPRIM_INDEX_64);
    MUST(parprim_gather(plan, sorted.items, keys.items, indices.items, count, count,
                        backend->stream));
    expect_sorted(&sorted, 1, pattern, 0, count);
    huge_expect_guard(&sorted);
    drop_plan(&plan);

    tap_label("scatter");
    huge_poison(&keys);
    PLAN(&plan, parprim_plan_scatter, 1, count, PARPRIM_INDEX_64);
    MUST(parprim_scatter(plan, keys.items, sorted.items, indices.items, count, count,
                         backend->stream));
    huge_expect_periodic(&keys, 0, count, pattern, PERIOD);
    huge_expect_guard(&keys);
}

/* One segment is longer than 2^32, and those after it are of every size. */
TEST("segments past 2^32 items", HUGE_CASE)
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
    struct array bounds = {0};
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, count) || !PLAN_FITS(&plan, parprim_plan_sort_segments, PARPRIM_U8, 0,
                                                  count, segments, PARPRIM_INDEX_64))
        return;
    const unsigned char *pattern = huge_send_periodic_keys(&array, 1, BYTE_VALUES);
    MUST(parprim_sort_segments(plan, array.items, NULL, array.items, NULL,
                               array_put(&bounds, offsets, sizeof offsets, 0), count, segments,
                               backend->stream));
    huge_expect_periodic(&array, 0, offsets[0], pattern, PERIOD);
    for (size_t segment = 0; segment < segments; segment++)
        expect_sorted(&array, 1, pattern, offsets[segment], offsets[segment + 1]);
    for (size_t i = end; i < count; i++)
        huge_expect_run(&array, 1, i, 1, pattern[i % PERIOD]);
    huge_expect_guard(&array);
}

/* A few greatest keys lie round index 2^32. Millions tie for the remaining places. */
TEST("top-k past 2^32 items", HUGE_CASE)
{
    enum { K = 1000, LIMIT = 100, PLANTED = 5 };
    const size_t length = TWO_TO_32 + PERIOD;
    uint64_t positions[K] = {TWO_TO_32 + 5, PERIOD + 5, TWO_TO_32 - 1, TWO_TO_32, length - 1};
    unsigned char keys[K] = {255, 200, 200, 200, 200};
    struct array keys_out = {0};
    struct array positions_out = {0};
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, length) || !PLAN_FITS(&plan, parprim_plan_top_k, PARPRIM_U8, 8, K,
                                                   length, 1, PARPRIM_DESCENDING | PARPRIM_INDICES))
        return;
    const unsigned char *pattern = huge_send_periodic_keys(&array, 1, LIMIT);
    for (size_t i = 0; i < PLANTED; i++)
        device_copy(backend, array.items + positions[i], &keys[i], 1);
    for (size_t i = 0, found = PLANTED; i < PERIOD && found < K; i++) {
        if (pattern[i] == LIMIT - 1) {
            keys[found] = pattern[i];
            positions[found++] = i;
        }
    }
    MUST(parprim_top_k(plan, array_put(&keys_out, NULL, sizeof keys, 0),
                       array_put(&positions_out, NULL, sizeof positions, 0), array.items, NULL, K,
                       length, 1, length, backend->stream));
    EXPECT_ITEMS(&keys_out, keys, 1, K, NULL);
    EXPECT_ITEMS(&positions_out, positions, 8, K, NULL);
}

/* Each bucket repeats its share of one period. The last few begin past 2^32. */
TEST("multisplit past 2^32 items", HUGE_CASE)
{
    enum { BEGIN_BIT = 1, END_BIT = 7, BUCKETS = 1 << (END_BIT - BEGIN_BIT) };
    const size_t count = TWO_TO_32 + TWO_TO_32 / 16;
    uint64_t offsets[BUCKETS + 1] = {0};
    unsigned char *share = case_alloc(PERIOD);
    struct array offsets_out = {0};
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, count) || !PLAN_FITS(&plan, parprim_plan_multisplit_bits, PARPRIM_U8,
                                                  0, BEGIN_BIT, END_BIT, count, PARPRIM_INDEX_64))
        return;
    const unsigned char *pattern = huge_send_periodic_keys(&array, 1, BYTE_VALUES);
    MUST(parprim_multisplit_bits(plan, array.items, NULL,
                                 array_put(&offsets_out, NULL, sizeof offsets, 0), array.items,
                                 NULL, count, backend->stream));
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) {
        size_t period = 0;
        size_t length = 0;
        for (size_t i = 0; i < PERIOD; i++) {
            if ((unsigned)(pattern[i] >> BEGIN_BIT) % BUCKETS == bucket) {
                share[period++] = pattern[i];
                length += periodic_repeats(i, count);
            }
        }
        REQUIRE(period > 0);
        huge_expect_periodic(&array, offsets[bucket], length, share, period);
        offsets[bucket + 1] = offsets[bucket] + length;
    }
    EXPECT_ITEMS(&offsets_out, offsets, 8, BUCKETS + 1, NULL);
    huge_expect_guard(&array);
}
