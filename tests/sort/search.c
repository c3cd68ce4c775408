/* Lower and upper bounds, against a textbook binary search. */
#include "tests/sort/kinds.h"
#include "tests/sort/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

struct search {
    struct array indices, queries, sorted;
    parprim_plan *plan;
    struct order order;
    unsigned flags;
    uint64_t seed;
};

/* The bits of `variant` choose the flags. */
static void plan(struct search *search, size_t key, size_t variant, size_t max_count)
{
    search->flags = (variant & 1 ? PARPRIM_UPPER_BOUND : 0) |
                    (variant & 2 ? PARPRIM_DESCENDING : 0) | (variant & 4 ? PARPRIM_INDEX_64 : 0);
    search->order = (struct order){&types[key], .descending = variant & 2};
    tap_label("%s, flags 0x%x, max_count %zu", types[key].name, search->flags, max_count);
    PLAN(&search->plan, parprim_plan_search, types[key].id, max_count, search->flags);
}

/* Half of the queries are among the keys. Floats are sorted by value, so zeros stay mixed. */
static void fill(struct search *search, enum distribution distribution, size_t count,
                 size_t sorted_count)
{
    const struct type *key = search->order.key;
    uint64_t random = ++search->seed;
    tap_label("%s, flags 0x%x, %s, %zu queries in %zu keys, seed %" PRIu64, key->name,
              search->flags, distribution_names[distribution], count, sorted_count, search->seed);
    void *keys = array_resize(&search->sorted, key->bytes, sorted_count);
    void *queries = array_resize(&search->queries, key->bytes, count);
    fill_keys(key, distribution, keys, sorted_count, search->seed);
    reference_order_keys(&search->order, keys, sorted_count);
    fill_keys(key, random % 2 ? distribution : SPECIALS, queries, count, search->seed + random % 3);
    for (size_t i = 0; sorted_count && i < count; i++)
        if (random_below(&random, 2))
            copy_item(queries, i, keys, random_below(&random, sorted_count), key->bytes);
}

static size_t bound_of(const struct search *search, const void *query)
{
    const int past = search->flags & PARPRIM_UPPER_BOUND ? 1 : 0;
    size_t low = 0;
    for (size_t high = search->sorted.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (reference_compare(&search->order, array_item(&search->sorted, middle), query) < past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void run(struct search *search)
{
    const size_t unit = word_bytes(search->order.key);
    const size_t bytes = index_bytes(search->flags);
    const uint64_t shifts = search->seed % 2 ? scramble(search->seed) : 0;
    array_resize(&search->indices, bytes, search->queries.count);
    MUST(parprim_search(search->plan, array_poison(&search->indices, bytes * (shifts % 4)),
                        array_send(&search->queries, unit * (shifts / 4 % 4)),
                        array_send(&search->sorted, unit * (shifts / 16 % 4)),
                        search->queries.count, search->sorted.count, case_stream()));
    EXPECT_HOST_COPY(&search->queries);
    EXPECT_HOST_COPY(&search->sorted);
}

/* Only the first `live` queries should be answered. */
static void check_first(struct search *search, size_t live)
{
    struct array *indices = &search->indices;
    run(search);
    for (size_t i = 0; i < live; i++)
        set_item(indices->items, indices->item_bytes, i,
                 bound_of(search, array_item(&search->queries, i)));
    EXPECT_ITEMS(indices, indices->items, indices->item_bytes, live, NULL);
}

static void check_new(struct search *search, enum distribution distribution, size_t count,
                      size_t sorted_count)
{
    fill(search, distribution, count, sorted_count);
    check_first(search, count);
}

TEST("floats compare by value", ON_BOTH)
{
    /* -1 +0 -0 +0 infinity NaN -NaN */
    static const uint32_t sorted[] = {0xbf800000, 0,          0x80000000, 0,
                                      0x7f800000, 0x7fc00001, 0xffc00000};
    /* -0 +0 1 -NaN -infinity */
    static const uint32_t queries[] = {0x80000000, 0, 0x3f800000, 0xff800001, 0xff800000};
    static const uint32_t bounds[][LENGTH(queries)] = {{1, 1, 4, 5, 0}, {4, 4, 4, 7, 0}};
    struct search search = {0};
    for (size_t upper = 0; upper < 2; upper++) {
        plan(&search, PARPRIM_F32, upper, LENGTH(queries));
        fill(&search, SPECIALS, LENGTH(queries), LENGTH(sorted));
        memcpy(search.sorted.items, sorted, sizeof sorted);
        memcpy(search.queries.items, queries, sizeof queries);
        check_first(&search, LENGTH(queries));
        EXPECT_ITEMS(&search.indices, bounds[upper], 4, LENGTH(queries), NULL);
    }
}

TEST("every key type and flag", ON_BOTH)
{
    struct search search = {0};
    for (size_t i = 0; i < KEY_TYPE_COUNT * scaled(8, 1); i++) {
        plan(&search, i % KEY_TYPE_COUNT, i % 8, 1500);
        check_new(&search, SPECIALS, 300, 200);
        check_new(&search, UNIFORM, 1500, 5003);
        check_new(&search, (enum distribution)(i % DISTRIBUTION_COUNT), 700, 3001);
    }
}

TEST("empty, unequal and power-of-two sizes", ON_BOTH)
{
    const size_t many = scaled(100003, 10007);
    const size_t sizes[][2] = {{0, 0}, {0, 9}, {900, 0}, {1, 1}, {3, many}, {many, 3}};
    struct search search = {0};
    for (size_t i = 0; i < scaled(4, 1); i++) {
        plan(&search, common_kind(i).key, 3 * i, many);
        for (size_t j = 0; j < LENGTH(sizes); j++)
            check_new(&search, UNIFORM, sizes[j][0], sizes[j][1]);
        check_new(&search, ALL_EQUAL, 500, 9001);
        check_new(&search, i % 2 ? FEW_DISTINCT : UNIFORM, many / 2, many);
        for (size_t power = 2; power <= 16384; power *= scaled(2, 32))
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&search, UNIFORM, count < 5000 ? count : 300, count);
    }
}

TEST("queries in order and in reverse", ON_BOTH)
{
    const size_t count = scaled(30011, 5003);
    struct search search = {0};
    for (size_t i = 0; i < scaled(8, 2); i++) {
        plan(&search, common_kind(i / 2).key, i / 2, count);
        fill(&search, i % 4 < 2 ? UNIFORM : NORMAL, count, 2 * count);
        fill_keys(search.order.key, i % 2 ? REVERSED : SORTED, search.queries.items, count, 0);
        check_first(&search, count);
    }
}

TEST("queries in order, from sparse to dense among the keys", ON_BOTH)
{
    const size_t keys = scaled(200003, 20011);
    struct search search = {0};
    for (size_t i = 0, count = 37; i < scaled(12, 3); i++, count = count * 2 + 5) {
        plan(&search, i % KEY_TYPE_COUNT, i, count);
        fill(&search, i % 3 ? UNIFORM : FEW_DISTINCT, count, keys + i);
        reference_order_keys(&search.order, search.queries.items, count);
        check_first(&search, count);
    }
}

TEST("count source", ON_BOTH)
{
    enum { COUNT = 5003 };
    static const uint64_t sources[] = {0, 1, 777, COUNT - 1, ((uint64_t)1 << 32) + 1};
    struct search search = {0};
    for (size_t i = 0; i < 2 * LENGTH(sources); i++) {
        const uint64_t source = sources[i / 2];
        plan(&search, common_kind(i + 2).key, i, COUNT);
        set_count_source(search.plan, source);
        fill(&search, UNIFORM, COUNT, i % 2 * 1000);
        check_first(&search, lesser(source, COUNT));
    }
}

TEST("keys out of order", ON_BOTH)
{
    struct search search = {0};
    for (size_t i = 0; i < scaled(KEY_TYPE_COUNT, 3); i++) {
        plan(&search, KEY_TYPE_COUNT - 1 - i, i, 3001);
        fill(&search, UNIFORM, 3001, 9001);
        fill_keys(search.order.key, i % 2 ? UNIFORM : SPECIALS, search.sorted.items, 9001, i);
        run(&search);
        EXPECT_GUARDS(&search.indices);
        check_new(&search, UNIFORM, 100, 1000);
    }
}
