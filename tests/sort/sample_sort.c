/* Sorts at the lengths where a GPU's sample sort changes its layout, and of keys built against its
 * bins. */
#include "tests/sort/pairs.h"

/* Keys of 16, 32 and 64 bits: alone, with values of each way to move, and as an argsort. */
static struct kind sampled_kind(size_t number)
{
    static const struct kind kinds[] = {
        {.key = PARPRIM_F32, .value_bytes = 4, .flags = PARPRIM_INDICES},
        {.key = PARPRIM_U64},
        {.key = PARPRIM_BF16, .value_bytes = 2, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_I32, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_F64, .value_bytes = 8},
        {.key = PARPRIM_U16},
        {PARPRIM_U32, 4, 0, 3, 9},
    };
    return kinds[number % LENGTH(kinds)];
}

/* For 132 multiprocessors: the longest ranked row, a larger block, a sample too large to rank; the
 * longest rows of 16-bit keys alone, of two digits, of the portable tuning and of all; and the
 * longest for short LSD tiles. */
TEST("round each change of layout", ON_GPU)
{
    static const size_t edges[] = {4224,    2048,    8192,    327624,  1310496,
                                   1 << 18, 1 << 19, 1 << 20, 1 << 22, 1622016};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(edges), 3); i++) {
        for (size_t j = 0; j < (edges[i] > MIB ? 2 : scaled(7, 2)); j++) {
            pairs_plan(&pairs, with_flags(sampled_kind(i + 5 * j), PARPRIM_EXTERNAL_WORKSPACE),
                       array_of(edges[i] + 1));
            for (size_t count = edges[i]; count <= edges[i] + 1; count++)
                pairs_check_new(&pairs, random_distribution(&pairs.random), array_of(count));
        }
    }
}

/* A shorter call may have more tiles or samples than the longest, and must fit the same workspace.
 */
TEST("seeded lengths on a plan just as long or longer", ON_BOTH)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < sized(backend, 42, 14, 3); i++) {
        const size_t least = (size_t)2048 << i % sized(backend, 10, 6, 3);
        const size_t most = least + random_below(&pairs.random, least);
        pairs_plan(&pairs, with_flags(sampled_kind(i), PARPRIM_EXTERNAL_WORKSPACE), array_of(most));
        pairs_check_new(&pairs, random_distribution(&pairs.random), array_of(most));
        pairs_check_new(&pairs, SPECIALS, array_of(most - random_below(&pairs.random, least)));
    }
}

enum cluster { COPIES, NEIGHBOURS, RUNS, NESTED, CLUSTER_KINDS };

/* Each leaves most of any range of keys empty, so that evenly spaced bins are crowded. */
static uint64_t clustered_key(enum cluster kind, size_t size, size_t index, size_t count,
                              uint64_t *random)
{
    const uint64_t centre =
        scramble(kind == RUNS ? index / size : random_below(random, count / size + 1));
    if (kind == NEIGHBOURS)
        return centre ^ random_below(random, size);
    if (kind == NESTED)
        return centre ^ (random_next(random) & 0x1111111111111111) >> 4 * random_below(random, 16);
    return centre;
}

TEST("clusters of every size", ON_BOTH)
{
    static const size_t sizes[] = {40, 3000, 5, 300, 20000};
    const size_t count = sized(backend, 200003, 30011, 12007);
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(5, 2); i++) {
        pairs_plan(&pairs, sampled_kind(i), array_of(count));
        for (size_t j = 0; j < CLUSTER_KINDS * scaled(LENGTH(sizes), 1); j++) {
            const enum cluster kind = (enum cluster)(j % CLUSTER_KINDS);
            const size_t size = sizes[j / CLUSTER_KINDS];
            pairs_fill(&pairs, UNIFORM, pairs.limits);
            pairs_remark(&pairs, "replaced by clusters of kind %d and size %zu", (int)kind, size);
            for (size_t at = 0; at < count; at++)
                set_item(pairs.keys.in.items, pairs.order.key->bytes, at,
                         clustered_key(kind, size, at, count, &pairs.random));
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}

/* A misled sample sees only the first sixteenth, so the rest of ordered keys falls into one bucket.
 * With these lengths that is a whole number of chunks, or nearly. */
TEST("a bucket of many chunks", ON_GPU)
{
    static const size_t counts[] = {8738, 4369, 13107, 17477, 70001, 1500007};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(2 * LENGTH(counts), 3); i++) {
        const size_t count = counts[i % LENGTH(counts)];
        pairs_plan(&pairs, sampled_kind(i), array_of(count));
        pairs_fill(&pairs, i % 2 ? FEW_DISTINCT : SPECIALS, pairs.limits);
        pairs_make_equal(&pairs, 0, count / 16 + 1);
        pairs_check(&pairs, pairs_layout(&pairs));
        pairs_check_new(&pairs, i % 3 ? SORTED : REVERSED, pairs.limits);
    }
}
