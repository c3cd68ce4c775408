/* The sort family on more than 2^32 narrow keys, which repeat with a period. */
#include "tests/large/cases.h"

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

void test_sort_bytes(const struct backend *backend)
{
    check_narrow_sort(backend, &types[PARPRIM_U8]);
}

void test_sort_16_bits(const struct backend *backend)
{
    check_narrow_sort(backend, &types[PARPRIM_U16]);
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
void test_argsort(const struct backend *backend)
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
void test_segments(const struct backend *backend)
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
void test_top_k(const struct backend *backend)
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
        device_copy(backend, rig.items + positions[i], &keys[i], 1);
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
void test_multisplit(const struct backend *backend)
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
