/* Merge, against a sort of one input followed by the other. */
#include "tests/sort/pairs.h"

/* The inputs share an array. These unrelated items between them show a read past the first. */
enum { GAP = 3 };

static parprim_status plan_merge(const struct pairs *pairs, parprim_plan **plan)
{
    return parprim_plan_merge(case_context(), plan, pairs->kind.key, pairs->kind.value_bytes,
                              pairs->limits.length, pairs->kind.flags);
}

static const void *input_a(const struct pairs *pairs, const unsigned char *items)
{
    return pairs->shape.length ? items : NULL;
}

static const void *input_b(const struct pairs *pairs, const unsigned char *items, size_t bytes)
{
    return items && pairs->shape.length_b ? items + pairs->shape.pitch * bytes : NULL;
}

static parprim_status run_merge(const struct pairs *pairs, parprim_plan *plan,
                                const struct pointers *at)
{
    return parprim_merge(plan, at->keys_out, at->values_out, input_a(pairs, at->keys_in),
                         input_a(pairs, at->values_in),
                         input_b(pairs, at->keys_in, pairs->order.key->bytes),
                         input_b(pairs, at->values_in, pairs->kind.value_bytes),
                         pairs->shape.length, pairs->shape.length_b, case_stream());
}

static size_t solve_merge(struct pairs *pairs)
{
    const struct shape *shape = &pairs->shape;
    const size_t span = pairs->keys.in.count;
    size_t count = 0;
    reference_argsort(&pairs->order, pairs->sources, pairs->keys.in.items, 0, span);
    for (size_t i = 0; i < span; i++)
        if (pairs->sources[i] < shape->length || pairs->sources[i] >= shape->pitch)
            pairs->sources[count++] = pairs->sources[i];
    return count;
}

static const struct primitive merge = {"merge", false, plan_merge, run_merge, solve_merge};

static void sort_side(struct pairs *pairs, size_t first, size_t count)
{
    if (count)
        reference_order_keys(&pairs->order, array_item(&pairs->keys.in, first), count);
}

static void fill_unsorted(struct pairs *pairs, enum distribution distribution, size_t a, size_t b)
{
    pairs_fill(pairs, distribution,
               (struct shape){.length = a, .rows = 1, .pitch = a + GAP, .length_b = b});
}

/* SORTED and REVERSED give the two sides disjoint ranges. */
static void check_merge(struct pairs *pairs, enum distribution distribution, size_t a, size_t b)
{
    fill_unsorted(pairs, distribution, a, b);
    sort_side(pairs, 0, a);
    sort_side(pairs, a + GAP, b);
    pairs_check(pairs, pairs_layout(pairs));
}

TEST("ties come from the first input first", ON_BOTH)
{
    struct pairs pairs = {.primitive = &merge};
    pairs_plan(&pairs, (struct kind){PARPRIM_I8, 4, .flags = PARPRIM_INDICES}, array_of(6));
    fill_unsorted(&pairs, FEW_DISTINCT, 3, 3);
    memcpy(array_item(&pairs.keys.in, 0), (int8_t[]){-1, 2, 2}, 3);
    memcpy(array_item(&pairs.keys.in, 3 + GAP), (int8_t[]){-5, 2, 7}, 3);
    pairs_check(&pairs, apart);
    EXPECT_ITEMS(&pairs.values.out, (uint32_t[]){3, 0, 1, 2, 4, 5}, 4, 6, NULL);
}

TEST("every key type and value width", ON_BOTH)
{
    struct pairs pairs = {.primitive = &merge};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const unsigned flags = PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE;
        pairs_plan(&pairs, matrix_kind(i + 5 * KEY_TYPE_COUNT, flags), array_of(9001));
        check_merge(&pairs, SPECIALS, 300, 401);
        const size_t a = random_below(&pairs.random, 9002);
        check_merge(&pairs, random_distribution(&pairs.random), a, 9001 - a);
    }
}

TEST("empty, unequal and tile-edge sizes", ON_BOTH)
{
    static const size_t sizes[][2] = {{0, 0},     {0, 5000}, {5000, 0}, {1, 1},   {1, 20000},
                                      {20000, 3}, {0, 1},    {1, 0},    {31, 33}, {40, 9000}};
    struct pairs pairs = {.primitive = &merge};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        pairs_plan(&pairs, common_kind(scaled(i, 3 * i)), array_of(20003));
        for (size_t j = 0; j < scaled(LENGTH(sizes), 6); j++)
            check_merge(&pairs, j % 2 ? UNIFORM : FEW_DISTINCT, sizes[j][0], sizes[j][1]);
    }
    /* Tiles are multiples of a block of threads. */
    for (size_t edge = 128; edge <= 8192; edge += scaled(128, 3968)) {
        for (size_t count = edge - 1; count <= edge + 1; count++) {
            const size_t a = random_below(&pairs.random, count + 1);
            pairs_plan(&pairs, common_kind(random_below(&pairs.random, 4)), array_of(count));
            check_merge(&pairs, UNIFORM, a, count - a);
        }
    }
}

TEST("distributions, with all ties and disjoint ranges", ON_BOTH)
{
    struct pairs pairs = {.primitive = &merge};
    for (size_t i = 0; i < scaled(4, 1); i++) {
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++) {
            pairs_plan(&pairs, common_kind(i + d / 8 * 8), array_of(20000));
            check_merge(&pairs, (enum distribution)d, scaled(9001, 3001), scaled(7001, 2003));
        }
    }
}

TEST("long inputs", ON_BOTH)
{
    const size_t half = sized(backend, 1500007, 150001, 40009);
    struct pairs pairs = {.primitive = &merge};
    for (size_t i = 0; i < scaled(4, 1); i++) {
        pairs_plan(&pairs, common_kind(i + 2 * (i % 2)), array_of(2 * half));
        check_merge(&pairs, i < 2 ? UNIFORM : FEW_DISTINCT, half, half >> 3 * (i % 2));
    }
}

/* Leaves neither side in order, or only one. */
static void spoil_order(struct pairs *pairs, size_t way)
{
    if (way == 1)
        sort_side(pairs, 0, pairs->shape.length);
    if (way == 2)
        sort_side(pairs, pairs->shape.pitch, pairs->shape.length_b);
}

TEST("inputs out of order", ON_BOTH)
{
    struct pairs pairs = {.primitive = &merge};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        const size_t count = scaled(20011, 9001);
        pairs_plan(&pairs, common_kind(scaled(i, 10 * i)), array_of(count));
        const enum distribution backward =
            pairs.kind.flags & PARPRIM_DESCENDING ? SORTED : REVERSED;
        const enum distribution distributions[] = {UNIFORM, backward, SPECIALS};
        for (size_t j = 0; j < LENGTH(distributions); j++) {
            const size_t a = 1000 + random_below(&pairs.random, count - 2000);
            fill_unsorted(&pairs, distributions[j], a, count - a);
            pairs_check_spoiled(&pairs, spoil_order, (i + j) % 3,
                                (struct fault){"parprim_merge", "order"});
        }
        check_merge(&pairs, UNIFORM, 2000, 3000);
    }
}

/* Two inputs of `length` 32-bit keys each, one after the other. */
struct inputs {
    parprim_plan *plan;
    struct array keys, out, values_out;
};

static struct inputs plan_inputs(parprim_type key, size_t length, unsigned flags)
{
    struct inputs in = {0};
    array_resize(&in.keys, 4, 2 * length);
    array_resize(&in.out, 4, 2 * length);
    array_resize(&in.values_out, 4, 2 * length);
    array_poison(&in.out, 0);
    array_poison(&in.values_out, 0);
    PLAN(&in.plan, parprim_plan_merge, key, flags & PARPRIM_INDICES ? 4 : 0, 2 * length, flags);
    return in;
}

/* `culprit` is NULL if both inputs are in order. */
static void expect_order(struct inputs *in, const char *culprit)
{
    const size_t length = in->keys.count / 2;
    const uint32_t *a = array_send(&in->keys, 0), *b = a + length;
    const parprim_status status = parprim_merge(in->plan, in->out.data, in->values_out.data, a,
                                                NULL, b, NULL, length, length, case_stream());
    if (culprit) {
        check_data_fault(case_backend(), status, "parprim_merge", culprit, __FILE__, __LINE__);
    } else {
        MUST(status);
        MUST(parprim_synchronize(case_context(), case_stream()));
    }
}

/* The inputs interleave. At each place in turn, one input takes a small step back, has an outlier,
 * or starts again from its least key. */
static void sweep_descents(size_t length, size_t first, size_t end, size_t stride)
{
    struct inputs in = plan_inputs(PARPRIM_U32, length, 0);
    for (size_t at = first; at < end; at += stride)
        for (size_t way = 0; way < 6; way++) {
            tap_label("length %zu, place %zu, way %zu", length, at, way);
            for (size_t i = 0; i < 2 * length; i++)
                set_item(in.keys.items, 4, i, 4 * (i % length) + 2 * (i / length) + 1);
            uint32_t *keys = array_item(&in.keys, way % 2 * length);
            if (way < 2)
                keys[at] = keys[at - 1] - 1;
            else if (way < 4)
                keys[at - 1] = UINT32_MAX;
            for (size_t i = at; way >= 4 && i < length; i++)
                keys[i] = (uint32_t)(4 * (i - at));
            expect_order(&in, way % 2 ? "keys_b" : "keys_a");
        }
    EXPECT_GUARDS(&in.out);
    drop_plan(&in.plan);
}

/* Round the ends of threads' parts, of tiles and of the CPU's tasks. */
TEST("one key out of order", ON_BOTH)
{
    sweep_descents(70, 1, 70, 1);
    sweep_descents(9000, 1, 9000, scaled(47, 999));
    sweep_descents(9000, 1022, 1027, 1);
    sweep_descents(9000, 2686, 2691, 1);
    sweep_descents(9000, 8999, 9000, 1);
    sweep_descents(70000, 32767, 32770, 1);
}

/* Keys that are equal with values have an order when they are alone. */
TEST("zeros and NaNs in either order", ON_BOTH)
{
    static const uint32_t equals[][2] = {{0x80000000, 0}, {0x7FC00000, 0xFFC00000}};
    for (unsigned i = 0; i < 16; i++) {
        const unsigned flags = (i & 1 ? PARPRIM_INDICES : 0) | (i & 2 ? PARPRIM_DESCENDING : 0);
        const bool descends = i & 4;
        const bool is_wrong =
            !(flags & PARPRIM_INDICES) && descends != !!(flags & PARPRIM_DESCENDING);
        tap_label("variant %u", i);
        struct inputs in = plan_inputs(PARPRIM_F32, 2, flags);
        for (size_t j = 0; j < 4; j++)
            set_item(in.keys.items, 4, j, equals[i / 8][j % 2 ^ descends]);
        expect_order(&in, is_wrong ? "order" : NULL);
        drop_plan(&in.plan);
    }
}
