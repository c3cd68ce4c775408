/* Sorts of segments. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"
#include "tests/support/refusal.h"

static size_t offset_at(const struct rig *rig, size_t segment)
{
    return get_item(rig->guide.items, rig->guide.item_bytes, segment);
}

static parprim_status plan_segments(const struct rig *rig, parprim_plan **plan)
{
    return parprim_plan_sort_segments(rig->backend->context, plan, rig->kind.key,
                                      rig->kind.value_bytes, rig->limits.length, rig->limits.parts,
                                      rig->kind.flags);
}

static parprim_status run_segments(const struct rig *rig, parprim_plan *plan,
                                   const struct pointers *at)
{
    return parprim_sort_segments(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                                 at->guide, rig->shape.length, rig->shape.parts,
                                 rig->backend->stream);
}

static size_t solve_segments(struct rig *rig)
{
    for (size_t segment = 0; segment < rig->shape.parts; segment++) {
        const size_t first = offset_at(rig, segment);
        reference_argsort(&rig->order, rig->sources + first, rig->keys.in.items, first,
                          offset_at(rig, segment + 1) - first);
    }
    return rig->shape.length;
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

static size_t length_of(struct rig *rig, struct cut cut, size_t segment)
{
    switch (cut.mix) {
    case COUNTING:
        return segment % (cut.size + 1);
    case EDGES:
        return edge_length(segment * 7);
    case ONE_EDGE:
        return edge_length(cut.size);
    case TINY:
        return rig_below(rig, cut.size + 1);
    case ONE_HUGE:
        return cut.size;
    case HUGE_AMONG_TINY:
        return segment == cut.segments / 3 ? cut.size : rig_below(rig, 9);
    case HUGE_AMONG_LONG:
        return segment == cut.segments / 3 ? cut.size : 10000 + rig_below(rig, 30000);
    case ZIPF_MIX:
        return cut.size / (1 + rig_below(rig, cut.segments));
    default:
        return segment % 1500 < 1497 ? 0 : rig_size(rig, cut.size);
    }
}

/* Makes the offsets, by chance with items before the first and after the last. */
static struct shape cut_up(struct rig *rig, unsigned flags, struct cut cut)
{
    const size_t bytes = index_bytes(flags);
    void *offsets = buffer_resize(&rig->guide, bytes, cut.segments + 1);
    const bool margins = rig_below(rig, 2);
    size_t offset = margins ? rig_size(rig, 700) : 0;
    for (size_t segment = 0; segment <= cut.segments; segment++) {
        set_item(offsets, bytes, segment, offset);
        if (segment < cut.segments)
            offset += length_of(rig, cut, segment);
    }
    struct shape shape = array_of(offset + (margins ? rig_size(rig, 700) : 0));
    shape.parts = cut.segments;
    return shape;
}

static void check_shape(struct rig *rig, enum distribution distribution, struct shape shape,
                        struct cut cut)
{
    rig_fill(rig, distribution, shape);
    rig_remark(rig, "mix %d of size %zu, offsets from %zu to %zu", (int)cut.mix, cut.size,
               offset_at(rig, 0), offset_at(rig, cut.segments));
    rig_check(rig, rig_layout(rig));
}

/* The plan has no room to spare. */
static void check_cut(struct rig *rig, struct kind kind, enum distribution distribution,
                      struct cut cut)
{
    const struct shape shape = cut_up(rig, kind.flags, cut);
    rig_plan(rig, kind, shape);
    check_shape(rig, distribution, shape, cut);
}

static struct kind segment_kind(size_t number)
{
    return with_flags(common_kind(number), number % 3 == 1 ? PARPRIM_INDEX_64 : 0);
}

static void test_first_offset(const struct backend *backend)
{
    const struct shape shape = {.length = 5, .rows = 1, .pitch = 5, .parts = 1};
    struct rig rig = rig_create(backend, &segmented_sort);
    rig_plan(&rig, (struct kind){.key = PARPRIM_U32}, shape);
    rig_fill(&rig, UNIFORM, shape);
    memcpy(rig.keys.in.items, (uint32_t[]){9, 8, 3, 1, 2}, 20);
    memcpy(buffer_resize(&rig.guide, 4, 2), (uint32_t[]){2, 5}, 8);
    rig_check(&rig, in_place);
    array_expect(&rig.keys.in.array, "keys_out", (uint32_t[]){9, 8, 1, 2, 3}, 4, 5, NULL);
    rig_finish(&rig);
}

static void test_matrix(const struct backend *backend)
{
    const unsigned flags = PARPRIM_DESCENDING | PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE;
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind = matrix_kind(i + KEY_TYPE_COUNT, flags);
        check_cut(&rig, kind, SPECIALS, (struct cut){COUNTING, 82, 40});
        check_cut(&rig, kind, rig_distribution(&rig), (struct cut){ZIPF_MIX, 30, 5000});
    }
    rig_finish(&rig);
}

static void test_nothing_to_sort(const struct backend *backend)
{
    static const struct cut cuts[] = {{TINY, 0, 0}, {TINY, 1, 0}, {TINY, 3000, 0}, {TINY, 500, 1}};
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3) * LENGTH(cuts); i++)
        check_cut(&rig, segment_kind(i / LENGTH(cuts)), UNIFORM, cuts[i % LENGTH(cuts)]);
    rig_finish(&rig);
}

static void test_edges(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 4); i++) {
        for (size_t j = 0; j < scaled(3, 1); j++)
            check_cut(&rig, segment_kind(i), j ? rig_distribution(&rig) : UNIFORM,
                      (struct cut){EDGES, EDGE_LENGTHS, 0});
        /* Segments that are all just too long for a class fill the next one's list the most. */
        for (size_t edge = 2; i < scaled(4, 1) && edge < EDGE_LENGTHS; edge += 3)
            check_cut(&rig, with_flags(segment_kind(i), PARPRIM_EXTERNAL_WORKSPACE), UNIFORM,
                      (struct cut){ONE_EDGE, scaled(60000, 20000) / edge_length(edge), edge});
    }
    rig_finish(&rig);
}

static void test_distributions(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < sized(backend, 4, 2, 1); i++)
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d += scaled(1, 5))
            check_cut(&rig, segment_kind(i + d % 3 * 4), (enum distribution)d,
                      (struct cut){ZIPF_MIX, 100, 12000});
    rig_finish(&rig);
}

static void test_mixes(const struct backend *backend)
{
    const struct cut cuts[] = {
        {TINY, scaled(200000, 5000), 3},
        {TINY, scaled(8000, 500), 40},
        {ONE_HUGE, 1, scaled(300007, 30011)},
        {HUGE_AMONG_TINY, scaled(10000, 1000), scaled(150001, 20011)},
        {ZIPF_MIX, scaled(5000, 300), scaled(40000, 10000)},
        {MOSTLY_EMPTY, scaled(100000, 7000), 20000},
    };
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < LENGTH(cuts); i++)
        for (size_t j = 0; j < sized(backend, 4, 2, 1); j++)
            check_cut(&rig, segment_kind(i + 3 * j), j % 2 ? rig_distribution(&rig) : UNIFORM,
                      cuts[i]);
    rig_finish(&rig);
}

/* More tiles than the ring of kernels/sort/look_back.cuh holds, under the portable tuning. Those
 * of equal keys need no look-back, and the huge segment needs a second level. */
static void test_long_segments(const struct backend *backend)
{
    const struct layout layouts[] = {apart, in_place};
    const struct cut cut = {HUGE_AMONG_LONG, 300, 3000017};
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t value_bytes = 0; value_bytes <= 4; value_bytes += 4) {
        const struct shape shape = cut_up(&rig, 0, cut);
        rig_plan(&rig, (struct kind){.key = PARPRIM_U32, .value_bytes = value_bytes}, shape);
        rig_fill(&rig, UNIFORM, shape);
        rig_remark(&rig, "every seventh segment all equal");
        for (size_t i = 0; i < cut.segments; i += 7)
            rig_make_equal(&rig, offset_at(&rig, i), offset_at(&rig, i + 1) - offset_at(&rig, i));
        rig_check_layouts(&rig, layouts, LENGTH(layouts));
    }
    rig_finish(&rig);
}

static void test_one_plan(const struct backend *backend)
{
    const struct shape limits = {.length = 1000000, .rows = 1, .parts = 100000};
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        rig_plan(&rig, segment_kind(COMMON_KINDS + i), limits);
        for (size_t j = 0; j < scaled(12, 4); j++) {
            struct cut cut = {ZIPF_MIX, rig_size(&rig, 40), 0};
            cut.size = rig_size(&rig, 20000);
            const struct shape shape = cut_up(&rig, rig.kind.flags, cut);
            check_shape(&rig, rig_distribution(&rig), shape, cut);
        }
    }
    rig_finish(&rig);
}

enum { WRONG_WAYS = 7 };

static const struct fault wrong_offsets = {"parprim_sort_segments", "offsets"};

static uint64_t wrong_offset(struct rig *rig, size_t way, size_t segment)
{
    const size_t count = rig->shape.length;
    const size_t segments = rig->shape.parts;
    switch (way) {
    case 0: /* descending */
        return count - count * segment / segments;
    case 1: /* ascending past the count */
        return 3 * count * segment / segments;
    case 2:
        return segment % 3 ? UINT64_MAX : offset_at(rig, segment);
    case 3: /* overlapping, so that the lengths add up to many times the count */
        return segment % 2 ? count : 0;
    case 4:
        return segment % 2 ? edge_length(segment / 2) : 0;
    case 5: /* negative, if read as signed */
        return offset_at(rig, segment) | (uint64_t)(segment % 2) << (8 * rig->guide.item_bytes - 1);
    default:
        return rig_below(rig, count + count / 8);
    }
}

static void spoil_offsets(struct rig *rig, size_t way)
{
    for (size_t segment = 0; segment <= rig->shape.parts; segment++)
        set_item(rig->guide.items, rig->guide.item_bytes, segment, wrong_offset(rig, way, segment));
}

static void test_wrong_offsets(const struct backend *backend)
{
    const struct cut cut = {HUGE_AMONG_TINY, scaled(40, 12), 12000};
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 1) * WRONG_WAYS; i++) {
        const struct kind kind =
            with_flags(segment_kind(i * 5), rig_below(&rig, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0);
        const struct shape shape = cut_up(&rig, kind.flags, cut);
        const size_t offset_bytes = rig.guide.count * rig.guide.item_bytes;
        const void *right = memcpy(case_alloc(offset_bytes), rig.guide.items, offset_bytes);
        rig_plan(&rig, kind, shape);
        rig_fill(&rig, UNIFORM, shape);
        rig_check_spoiled(&rig, spoil_offsets, i % WRONG_WAYS, wrong_offsets);
        memcpy(rig.guide.items, right, offset_bytes);
        check_shape(&rig, UNIFORM, shape, cut);
    }
    rig_finish(&rig);
}

/* The offset passes the one after it, or the last one the count. */
static void spoil_one_offset(struct rig *rig, size_t at)
{
    const size_t most = at < rig->shape.parts ? offset_at(rig, at + 1) : rig->shape.length;
    set_item(rig->guide.items, rig->guide.item_bytes, at, most + 1);
}

static void test_one_wrong_offset(const struct backend *backend)
{
    static const struct kind kinds[] = {
        {.key = PARPRIM_U32},
        {PARPRIM_U128, 24, .flags = PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE},
        {PARPRIM_F64, 4, .flags = PARPRIM_INDICES}};
    static const size_t places[] = {0, 31, 127, 128, 255, 256, 299, 300};
    struct rig rig = rig_create(backend, &segmented_sort);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        rig_plan(&rig, kinds[i], (struct shape){.length = 3000, .rows = 1, .parts = 300});
        for (size_t j = 0; j < LENGTH(places); j++) {
            rig_fill(&rig, UNIFORM, cut_up(&rig, kinds[i].flags, (struct cut){TINY, 300, 3}));
            rig_check_spoiled(&rig, spoil_one_offset, places[j], wrong_offsets);
        }
    }
    rig_finish(&rig);
}

/* No workspace is lent, as a count of 0 needs none. */
static void test_offsets_of_no_keys(const struct backend *backend)
{
    static const uint32_t items[] = {0, 0, 0, 1};
    struct array array = array_create(backend, sizeof items);
    const uint32_t *offsets = array_put(&array, items, sizeof items, 0);
    void *stream = backend->stream;
    for (int wide = 0; wide < 2; wide++) {
        parprim_plan *plan = NULL;
        MUST(parprim_plan_sort_segments(backend->context, &plan, wide ? PARPRIM_U128 : PARPRIM_U32,
                                        0, 100, 3, PARPRIM_EXTERNAL_WORKSPACE));
        DATA_FAULT(backend,
                   parprim_sort_segments(plan, NULL, NULL, NULL, NULL, offsets, 0, 3, stream),
                   "offsets[3]");
        MUST(parprim_sort_segments(plan, NULL, NULL, NULL, NULL, offsets, 0, 2, stream));
        MUST(parprim_sort_segments(plan, NULL, NULL, NULL, NULL, NULL, 0, 3, stream));
        MUST(parprim_plan_destroy(plan));
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"a first offset above 0", test_first_offset, ON_BOTH},
        {"every key type and value width", test_matrix, ON_BOTH},
        {"no segments, and only empty ones", test_nothing_to_sort, ON_BOTH},
        {"lengths round the class edges", test_edges, ON_BOTH},
        {"distributions", test_distributions, ON_BOTH},
        {"tiny, huge, Zipf and empty segments", test_mixes, ON_BOTH},
        {"millions of keys in long segments", test_long_segments, ON_GPU | NOT_QUICK},
        {"many calls far below one plan's limits", test_one_plan, ON_BOTH},
        {"wrong offsets", test_wrong_offsets, ON_BOTH},
        {"one wrong offset", test_one_wrong_offset, ON_BOTH},
        {"wrong offsets of no keys", test_offsets_of_no_keys, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
