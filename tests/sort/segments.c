/* Sorts of segments. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

static size_t offset_at(const struct pairs *pairs, size_t segment)
{
    return get_item(pairs->guide.items, pairs->guide.item_bytes, segment);
}

static parprim_status plan_segments(const struct pairs *pairs, parprim_plan **plan)
{
    return parprim_plan_sort_segments(case_context(), plan, pairs->kind.key,
                                      pairs->kind.value_bytes, pairs->limits.length,
                                      pairs->limits.parts, pairs->kind.flags);
}

static parprim_status run_segments(const struct pairs *pairs, parprim_plan *plan,
                                   const struct pointers *at)
{
    return parprim_sort_segments(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                                 at->guide, pairs->shape.length, pairs->shape.parts, case_stream());
}

static size_t solve_segments(struct pairs *pairs)
{
    for (size_t segment = 0; segment < pairs->shape.parts; segment++) {
        const size_t first = offset_at(pairs, segment);
        reference_argsort(&pairs->order, pairs->sources + first, pairs->keys.in.items, first,
                          offset_at(pairs, segment + 1) - first);
    }
    return pairs->shape.length;
}

static const struct primitive segmented_sort = {"segments", true, plan_segments, run_segments,
                                                solve_segments};

enum mix {
    COUNTING,
    EDGES,
    ONE_EDGE,
    TINY,
    ONE_HUGE,
    HUGE_AMONG_TINY,
    HUGE_AMONG_LONG,
    ZIPF_MIX,
    MOSTLY_EMPTY
};

/* The meaning of `size` depends on the mix. */
struct cut {
    enum mix mix;
    size_t segments, size;
};

static size_t length_of(struct pairs *pairs, struct cut cut, size_t segment)
{
    switch (cut.mix) {
    case COUNTING:
        return segment % (cut.size + 1);
    case EDGES:
        return edge_length(segment * 7);
    case ONE_EDGE:
        return edge_length(cut.size);
    case TINY:
        return random_below(&pairs->random, cut.size + 1);
    case ONE_HUGE:
        return cut.size;
    case HUGE_AMONG_TINY:
        return segment == cut.segments / 3 ? cut.size : random_below(&pairs->random, 9);
    case HUGE_AMONG_LONG:
        return segment == cut.segments / 3 ? cut.size : 10000 + random_below(&pairs->random, 30000);
    case ZIPF_MIX:
        return cut.size / (1 + random_below(&pairs->random, cut.segments));
    default:
        return segment % 1500 < 1497 ? 0 : random_size(&pairs->random, cut.size);
    }
}

/* Makes the offsets, by chance with items before the first and after the last. */
static struct shape cut_up(struct pairs *pairs, unsigned flags, struct cut cut)
{
    const size_t bytes = index_bytes(flags);
    void *offsets = array_resize(&pairs->guide, bytes, cut.segments + 1);
    const bool margins = random_below(&pairs->random, 2);
    size_t offset = margins ? random_size(&pairs->random, 700) : 0;
    for (size_t segment = 0; segment <= cut.segments; segment++) {
        set_item(offsets, bytes, segment, offset);
        if (segment < cut.segments)
            offset += length_of(pairs, cut, segment);
    }
    struct shape shape = array_of(offset + (margins ? random_size(&pairs->random, 700) : 0));
    shape.parts = cut.segments;
    return shape;
}

static void check_shape(struct pairs *pairs, enum distribution distribution, struct shape shape,
                        struct cut cut)
{
    pairs_fill(pairs, distribution, shape);
    pairs_remark(pairs, "mix %d of size %zu, offsets from %zu to %zu", (int)cut.mix, cut.size,
                 offset_at(pairs, 0), offset_at(pairs, cut.segments));
    pairs_check(pairs, pairs_layout(pairs));
}

/* The plan has no room to spare. */
static void check_cut(struct pairs *pairs, struct kind kind, enum distribution distribution,
                      struct cut cut)
{
    const struct shape shape = cut_up(pairs, kind.flags, cut);
    pairs_plan(pairs, kind, shape);
    check_shape(pairs, distribution, shape, cut);
}

static struct kind segment_kind(size_t number)
{
    return with_flags(common_kind(number), number % 3 == 1 ? PARPRIM_INDEX_64 : 0);
}

TEST("a first offset above 0", ON_BOTH)
{
    const struct shape shape = {.length = 5, .rows = 1, .pitch = 5, .parts = 1};
    struct pairs pairs = {.primitive = &segmented_sort};
    pairs_plan(&pairs, (struct kind){.key = PARPRIM_U32}, shape);
    pairs_fill(&pairs, UNIFORM, shape);
    memcpy(pairs.keys.in.items, (uint32_t[]){9, 8, 3, 1, 2}, 20);
    memcpy(array_resize(&pairs.guide, 4, 2), (uint32_t[]){2, 5}, 8);
    pairs_check(&pairs, in_place);
    EXPECT_ITEMS(&pairs.keys.in, (uint32_t[]){9, 8, 1, 2, 3}, 4, 5, NULL);
}

TEST("every key type and value width", ON_BOTH)
{
    const unsigned flags = PARPRIM_DESCENDING | PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE;
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind = matrix_kind(i + KEY_TYPE_COUNT, flags);
        check_cut(&pairs, kind, SPECIALS, (struct cut){COUNTING, 82, 40});
        check_cut(&pairs, kind, random_distribution(&pairs.random),
                  (struct cut){ZIPF_MIX, 30, 5000});
    }
}

TEST("no segments, and only empty ones", ON_BOTH)
{
    static const struct cut cuts[] = {{TINY, 0, 0}, {TINY, 1, 0}, {TINY, 3000, 0}, {TINY, 500, 1}};
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3) * LENGTH(cuts); i++)
        check_cut(&pairs, segment_kind(i / LENGTH(cuts)), UNIFORM, cuts[i % LENGTH(cuts)]);
}

TEST("lengths round the class edges", ON_BOTH)
{
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 4); i++) {
        for (size_t j = 0; j < scaled(3, 1); j++)
            check_cut(&pairs, segment_kind(i), j ? random_distribution(&pairs.random) : UNIFORM,
                      (struct cut){EDGES, EDGE_LENGTHS, 0});
        /* Segments that are all just too long for a class fill the next one's list the most. */
        for (size_t edge = 2; i < scaled(4, 1) && edge < EDGE_LENGTHS; edge += 3)
            check_cut(&pairs, with_flags(segment_kind(i), PARPRIM_EXTERNAL_WORKSPACE), UNIFORM,
                      (struct cut){ONE_EDGE, scaled(60000, 20000) / edge_length(edge), edge});
    }
}

TEST("distributions", ON_BOTH)
{
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < sized(backend, 4, 2, 1); i++)
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d += scaled(1, 5))
            check_cut(&pairs, segment_kind(i + d % 3 * 4), (enum distribution)d,
                      (struct cut){ZIPF_MIX, 100, 12000});
}

TEST("tiny, huge, Zipf and empty segments", ON_BOTH)
{
    const struct cut cuts[] = {
        {TINY, scaled(200000, 5000), 3},
        {TINY, scaled(8000, 500), 40},
        {ONE_HUGE, 1, scaled(300007, 30011)},
        {HUGE_AMONG_TINY, scaled(10000, 1000), scaled(150001, 20011)},
        {ZIPF_MIX, scaled(5000, 300), scaled(40000, 10000)},
        {MOSTLY_EMPTY, scaled(100000, 7000), 20000},
    };
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < LENGTH(cuts); i++)
        for (size_t j = 0; j < sized(backend, 4, 2, 1); j++)
            check_cut(&pairs, segment_kind(i + 3 * j),
                      j % 2 ? random_distribution(&pairs.random) : UNIFORM, cuts[i]);
}

/* More tiles than the ring of kernels/sort/look_back.cuh holds, under the portable tuning. Those
 * of equal keys need no look-back, and the huge segment needs a second level. */
TEST("millions of keys in long segments", ON_GPU | NOT_QUICK)
{
    const struct layout layouts[] = {apart, in_place};
    const struct cut cut = {HUGE_AMONG_LONG, 300, 3000017};
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
        const struct shape shape = cut_up(&pairs, 0, cut);
        pairs_plan(&pairs, (struct kind){.key = PARPRIM_U32, .value_bytes = value_bytes}, shape);
        pairs_fill(&pairs, UNIFORM, shape);
        pairs_remark(&pairs, "every seventh segment all equal");
        for (size_t i = 0; i < cut.segments; i += 7)
            pairs_make_equal(&pairs, offset_at(&pairs, i),
                             offset_at(&pairs, i + 1) - offset_at(&pairs, i));
        pairs_check_layouts(&pairs, layouts, LENGTH(layouts));
    }
}

TEST("many calls far below one plan's limits", ON_BOTH)
{
    const struct shape limits = {.length = 1000000, .rows = 1, .parts = 100000};
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        pairs_plan(&pairs, segment_kind(COMMON_KINDS + i), limits);
        for (size_t j = 0; j < scaled(12, 4); j++) {
            struct cut cut = {ZIPF_MIX, random_size(&pairs.random, 40), 0};
            cut.size = random_size(&pairs.random, 20000);
            const struct shape shape = cut_up(&pairs, pairs.kind.flags, cut);
            check_shape(&pairs, random_distribution(&pairs.random), shape, cut);
        }
    }
}

enum { WRONG_WAYS = 7 };

static const struct fault wrong_offsets = {"parprim_sort_segments", "offsets"};

static uint64_t wrong_offset(struct pairs *pairs, size_t way, size_t segment)
{
    const size_t count = pairs->shape.length;
    const size_t segments = pairs->shape.parts;
    switch (way) {
    case 0: /* descending */
        return count - count * segment / segments;
    case 1: /* ascending past the count */
        return 3 * count * segment / segments;
    case 2:
        return segment % 3 ? UINT64_MAX : offset_at(pairs, segment);
    case 3: /* overlapping, so that the lengths add up to many times the count */
        return segment % 2 ? count : 0;
    case 4:
        return segment % 2 ? edge_length(segment / 2) : 0;
    case 5: /* negative, if read as signed */
        return offset_at(pairs, segment) | (uint64_t)(segment % 2)
                                               << (8 * pairs->guide.item_bytes - 1);
    default:
        return random_below(&pairs->random, count + count / 8);
    }
}

static void spoil_offsets(struct pairs *pairs, size_t way)
{
    for (size_t segment = 0; segment <= pairs->shape.parts; segment++)
        set_item(pairs->guide.items, pairs->guide.item_bytes, segment,
                 wrong_offset(pairs, way, segment));
}

TEST("wrong offsets", ON_BOTH)
{
    const struct cut cut = {HUGE_AMONG_TINY, scaled(40, 12), 12000};
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 1) * WRONG_WAYS; i++) {
        const struct kind kind = with_flags(
            segment_kind(i * 5), random_below(&pairs.random, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0);
        const struct shape shape = cut_up(&pairs, kind.flags, cut);
        const size_t offset_bytes = pairs.guide.count * pairs.guide.item_bytes;
        const void *right = memcpy(case_alloc(offset_bytes), pairs.guide.items, offset_bytes);
        pairs_plan(&pairs, kind, shape);
        pairs_fill(&pairs, UNIFORM, shape);
        pairs_check_spoiled(&pairs, spoil_offsets, i % WRONG_WAYS, wrong_offsets);
        memcpy(pairs.guide.items, right, offset_bytes);
        check_shape(&pairs, UNIFORM, shape, cut);
    }
}

/* The offset passes the one after it, or the last one the count. */
static void spoil_one_offset(struct pairs *pairs, size_t at)
{
    const size_t most = at < pairs->shape.parts ? offset_at(pairs, at + 1) : pairs->shape.length;
    set_item(pairs->guide.items, pairs->guide.item_bytes, at, most + 1);
}

TEST("one wrong offset", ON_BOTH)
{
    static const struct kind kinds[] = {
        {.key = PARPRIM_U32},
        {PARPRIM_U128, 24, .flags = PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE},
        {PARPRIM_F64, 4, .flags = PARPRIM_INDICES}};
    static const size_t places[] = {0, 31, 127, 128, 255, 256, 299, 300};
    struct pairs pairs = {.primitive = &segmented_sort};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        pairs_plan(&pairs, kinds[i], (struct shape){.length = 3000, .rows = 1, .parts = 300});
        for (size_t j = 0; j < LENGTH(places); j++) {
            pairs_fill(&pairs, UNIFORM, cut_up(&pairs, kinds[i].flags, (struct cut){TINY, 300, 3}));
            pairs_check_spoiled(&pairs, spoil_one_offset, places[j], wrong_offsets);
        }
    }
}

/* No workspace is lent, as a count of 0 needs none. */
TEST("wrong offsets of no keys", ON_BOTH)
{
    static const uint32_t items[] = {0, 0, 0, 1};
    struct array array = {0};
    const uint32_t *offsets = array_put(&array, items, sizeof items, 0);
    void *stream = backend->stream;
    for (int wide = 0; wide < 2; wide++) {
        parprim_plan *plan = NULL;
        PLAN(&plan, parprim_plan_sort_segments, wide ? PARPRIM_U128 : PARPRIM_U32, 0, 100, 3,
             PARPRIM_EXTERNAL_WORKSPACE);
        DATA_FAULT(backend,
                   parprim_sort_segments(plan, NULL, NULL, NULL, NULL, offsets, 0, 3, stream),
                   "offsets[3]");
        MUST(parprim_sort_segments(plan, NULL, NULL, NULL, NULL, offsets, 0, 2, stream));
        MUST(parprim_sort_segments(plan, NULL, NULL, NULL, NULL, NULL, 0, 3, stream));
        drop_plan(&plan);
    }
}
