/* Sorts of uneven keys, and of keys built to defeat an MSD radix sort. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

TEST("distributions", ON_BOTH)
{
    static const struct kind more[] = {{.key = PARPRIM_F64},
                                       {.key = PARPRIM_BF16},
                                       {PARPRIM_U32, 0, 0, 5, 29},
                                       {PARPRIM_I64, 4, 0, 20, 64}};
    const size_t most = sized(backend, 300007, 33001, PORTABLE_SURVEYED_COUNT + 99);
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS + LENGTH(more), 6); i++) {
        pairs_plan(&pairs, i < COMMON_KINDS ? common_kind(i) : more[i - COMMON_KINDS],
                   array_of(most));
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++) {
            if (scaled(true, i == d % 4 || d == GIANT_BUCKET))
                pairs_check_new(&pairs, (enum distribution)d, array_of(most - d));
            if (!is_quick())
                pairs_check_new(&pairs, (enum distribution)d,
                                array_of(1000 + 700 * ((d + i) % 16)));
        }
    }
}

TEST("millions of keys", ON_BOTH)
{
    static const struct {
        struct kind kind;
        enum distribution distribution;
        size_t count;
    } runs[] = {
        {{.key = PARPRIM_U32}, UNIFORM, 6000011},
        {{.key = PARPRIM_U64}, UNIFORM, 3000017},
        {{.key = PARPRIM_I32}, GIANT_BUCKET, 2000000},
        {{.key = PARPRIM_I64}, GIANT_BUCKET, 2000000},
        {{.key = PARPRIM_U32}, AND_OF_WORDS, 2000000},
        {{.key = PARPRIM_U64}, AND_OF_WORDS, 2000000},
        {{.key = PARPRIM_U32}, FEW_DISTINCT, 2000000},
        {{.key = PARPRIM_U64}, OUTLIERS, 2000000},
        {{.key = PARPRIM_F32}, NORMAL, 3000000},
        {{.key = PARPRIM_F64}, NORMAL, 2000000},
        {{.key = PARPRIM_U32, .value_bytes = 4}, NARROW_RANGE, 2000000},
        {{.key = PARPRIM_F64, .value_bytes = 8}, SPECIALS, 2000000},
        {{.key = PARPRIM_U64, .value_bytes = 4, .flags = PARPRIM_INDICES}, MORTON, 3000000},
        {{PARPRIM_U32, 0, 0, 4, 27}, UNIFORM, 3000000},
    };
    const struct layout layouts[] = {apart, in_place};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(runs), backend->is_gpu ? 2 : 1); i++) {
        const size_t count = sized(backend, runs[i].count, runs[i].count / 6, 1300003);
        pairs_plan(&pairs, with_flags(runs[i].kind, i / 2 % 2 ? PARPRIM_DESCENDING : 0),
                   array_of(count));
        pairs_fill(&pairs, runs[i].distribution, pairs.limits);
        pairs_check_layouts(&pairs, layouts, scaled(2, 1));
    }
}

/* Each level of 8 bits peels off a few keys and leaves the rest in one bucket. */
TEST("one bucket at every level", ON_BOTH)
{
    const size_t count = scaled(PORTABLE_SURVEYED_COUNT + 7, 20011);
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 4); i++) {
        pairs_plan(&pairs, common_kind(i), array_of(count));
        pairs_fill(&pairs, LAST_BITS, pairs.limits);
        pairs_remark(&pairs, "an outlier in every bit");
        for (size_t bit = 0; bit < 8 * pairs.order.key->bytes; bit++) {
            unsigned char *key = array_item(&pairs.keys.in, random_below(&pairs.random, count));
            key[bit / 8] ^= (unsigned char)(1 << bit % 8);
        }
        pairs_check(&pairs, pairs_layout(&pairs));
    }
}

/* A shortcut for ordered input must see a swap between tiles, and must not reverse a tie. */
TEST("one pair out of order", ON_BOTH)
{
    enum { COUNT = 40001 };
    static const size_t edges[] = {16384, 4096, COUNT - 1, 1,    20000, 32,    256,   1024,
                                   2048,  3072, 6144,      8192, 9216,  12288, 24576, 32768};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 4; i++) {
        pairs_plan(&pairs, common_kind(i), array_of(COUNT));
        for (size_t j = 0; j < sized(backend, 2 * LENGTH(edges), 12, 2); j++) {
            const size_t edge = edges[j / 2];
            const bool tie = j % 2 && pairs.kind.value_bytes;
            const size_t bytes = pairs.order.key->bytes;
            pairs_fill(&pairs, pairs.order.descending == (j % 2) ? SORTED : REVERSED, pairs.limits);
            pairs_remark(&pairs, "a %s before index %zu", tie ? "tie" : "swap", edge);
            const uint64_t before = get_item(pairs.keys.in.items, bytes, edge - 1);
            if (!tie)
                copy_item(pairs.keys.in.items, edge - 1, pairs.keys.in.items, edge, bytes);
            set_item(pairs.keys.in.items, bytes, edge, before);
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}
