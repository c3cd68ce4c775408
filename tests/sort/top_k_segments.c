/* Top-k of segments. */
#include "tests/sort/top_k.h"

static size_t offset_at(const struct pairs *pairs, size_t segment)
{
    return get_item(pairs->guide.items, pairs->guide.item_bytes, segment);
}

static parprim_status plan_segments(const struct pairs *pairs, parprim_plan **plan)
{
    return parprim_plan_top_k_segments(
        case_context(), plan, pairs->kind.key, pairs->kind.value_bytes, pairs->limits.k,
        pairs->limits.length, pairs->limits.parts, pairs->kind.flags);
}

static parprim_status run_segments(const struct pairs *pairs, parprim_plan *plan,
                                   const struct pointers *at)
{
    return parprim_top_k_segments(plan, at->keys_out, at->values_out, at->offsets_out, at->keys_in,
                                  at->values_in, at->guide, pairs->shape.k, pairs->shape.length,
                                  pairs->shape.parts, case_stream());
}

static size_t solve_segments(struct pairs *pairs)
{
    const size_t bytes = pairs->guide.item_bytes;
    void *counts = array_resize(&pairs->offsets_out, bytes, pairs->shape.parts);
    for (size_t segment = 0; segment < pairs->shape.parts; segment++) {
        const size_t first = offset_at(pairs, segment);
        set_item(counts, bytes, segment,
                 solve_top_k_row(pairs, segment, first, offset_at(pairs, segment + 1) - first));
    }
    return pairs->shape.parts * top_k_width(pairs);
}

static const struct primitive segmented_top_k = {"top-k of segments", false, plan_segments,
                                                 run_segments, solve_segments};

/* Segments of up to `usual` keys, of which the first few have up to `most`. */
struct cut {
    size_t k, segments, usual, long_ones, most;
};

/* Makes the offsets, with items before the first and after the last. */
static struct shape cut_up(struct pairs *pairs, unsigned flags, struct cut cut)
{
    const size_t bytes = index_bytes(flags);
    void *offsets = array_resize(&pairs->guide, bytes, cut.segments + 1);
    size_t offset = random_below(&pairs->random, 9);
    set_item(offsets, bytes, 0, offset);
    for (size_t segment = 0; segment < cut.segments; segment++) {
        offset += segment < cut.long_ones ? cut.most / (segment + 1)
                                          : random_below(&pairs->random, cut.usual + 1);
        set_item(offsets, bytes, segment + 1, offset);
    }
    struct shape shape = array_of(offset + random_below(&pairs->random, 9));
    shape.parts = cut.segments;
    shape.k = cut.k;
    return shape;
}

/* The plan has no room to spare. */
static void check_cut(struct pairs *pairs, struct kind kind, enum distribution distribution,
                      struct cut cut)
{
    const struct shape shape = cut_up(pairs, kind.flags, cut);
    pairs_plan(pairs, kind, shape);
    pairs_check_new(pairs, distribution, shape);
}

static struct kind segment_kind(size_t number)
{
    const unsigned flags = (number % 5 < 2 ? PARPRIM_INDEX_64 : 0U) |
                           (number % 7 < 4 ? PARPRIM_EXTERNAL_WORKSPACE : 0U);
    return in_mode(with_flags(common_kind(number), flags), number + number / COMMON_KINDS);
}

TEST("the manual's example", ON_BOTH)
{
    const struct kind kind = {PARPRIM_I32, 4, .flags = PARPRIM_DESCENDING | PARPRIM_INDICES};
    const struct shape shape = {.length = 6, .rows = 1, .pitch = 6, .k = 2, .parts = 3};
    const uint32_t untouched = POISON * 0x01010101U;
    struct pairs pairs = {.primitive = &segmented_top_k};
    memcpy(array_resize(&pairs.guide, 4, 4), (uint32_t[]){0, 3, 4, 6}, 16);
    pairs_plan(&pairs, kind, shape);
    pairs_fill(&pairs, UNIFORM, shape);
    memcpy(pairs.keys.in.items, (int32_t[]){7, 4, 9, 1, 3, 5}, 24);
    pairs_check(&pairs, apart);
    EXPECT_ITEMS(&pairs.keys.out, (uint32_t[]){9, 7, 1, untouched, 5, 3}, 4, 6, NULL);
    EXPECT_ITEMS(&pairs.values.out, (uint32_t[]){2, 0, 3, untouched, 5, 4}, 4, 6, NULL);
    EXPECT_ITEMS(&pairs.offsets_out, (uint32_t[]){2, 1, 2}, 4, 3, NULL);
}

TEST("k from 0 to more than all the keys", ON_BOTH)
{
    static const struct cut cuts[] = {
        {.k = 3, .segments = 300, .usual = 6},
        {.k = 200, .segments = 30, .usual = 700},
        {.k = 0, .segments = 9, .usual = 900},
        {.k = 900, .segments = 4, .usual = 60},
        {.k = 50, .segments = 40, .usual = 1500},
        {.k = 5, .segments = 7},
        {.k = 5, .usual = 9},
    };
    struct pairs pairs = {.primitive = &segmented_top_k};
    for (size_t i = 0; i < scaled(3 * COMMON_KINDS, 3); i++)
        for (size_t j = 0; j < LENGTH(cuts); j++)
            check_cut(&pairs, segment_kind(i),
                      j % 2 ? SPECIALS : random_distribution(&pairs.random), cuts[j]);
}

/* Padding has the key that sorts last, and must lose its ties with such keys. */
TEST("every key type, padded", ON_BOTH)
{
    struct pairs pairs = {.primitive = &segmented_top_k};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++)
        check_cut(&pairs, matrix_kind(i, PARPRIM_DESCENDING), SPECIALS,
                  (struct cut){.k = 150, .segments = 4, .usual = 200});
}

TEST("long segments among short ones", ON_BOTH)
{
    static const size_t ks[] = {40, 7000, 1500, 70000};
    struct pairs pairs = {.primitive = &segmented_top_k};
    for (size_t i = 0; i < sized(backend, 3 * COMMON_KINDS, COMMON_KINDS, 2); i++) {
        const size_t k = ks[(i + i / 4) % LENGTH(ks)];
        check_cut(&pairs, segment_kind(i), i % 3 ? random_distribution(&pairs.random) : UNIFORM,
                  (struct cut){k, k > 1500 ? 8 : 60, 1200, scaled(5, 2), scaled(400009, 140009)});
    }
}

static void spoil_offsets(struct pairs *pairs, size_t way)
{
    const size_t count = pairs->shape.length, last = pairs->shape.parts;
    for (size_t segment = 0; segment <= last; segment++) {
        const size_t right = offset_at(pairs, segment);
        const uint64_t wrong[] = {
            segment % 2 ? count : 0, /* the lengths add up to many times the count */
            segment % 2 ? count / 9 : 0, right + (segment == last ? count : 0),
            segment == 3 ? UINT64_MAX : right};
        set_item(pairs->guide.items, pairs->guide.item_bytes, segment, wrong[way]);
    }
}

TEST("wrong offsets", ON_BOTH)
{
    struct pairs pairs = {.primitive = &segmented_top_k};
    for (size_t i = 0; i < scaled(24, 4); i++) {
        const struct kind kind = segment_kind(i * 5);
        const struct shape shape =
            cut_up(&pairs, kind.flags,
                   (struct cut){i / 4 % 2 ? 6500 : 200, i % 3 ? 30 : 500 / (1 + i / 4 % 2 * 20), 9,
                                1, 120011});
        pairs_plan(&pairs, kind, shape);
        pairs_fill(&pairs, UNIFORM, shape);
        pairs_check_spoiled(&pairs, spoil_offsets, i % 4,
                            (struct fault){"parprim_top_k_segments", "offsets"});
    }
}

/* No workspace is lent, as a count of 0 needs none. */
TEST("no keys and no offsets", ON_BOTH)
{
    struct array counts = {0};
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_top_k_segments, PARPRIM_F32, 8, 500, 1000, 3,
         PARPRIM_EXTERNAL_WORKSPACE);
    MUST(parprim_top_k_segments(plan, NULL, NULL, array_put(&counts, NULL, 12, 0), NULL, NULL, NULL,
                                500, 0, 3, backend->stream));
    EXPECT_ITEMS(&counts, (uint32_t[]){0, 0, 0}, 4, 3, NULL);
}
