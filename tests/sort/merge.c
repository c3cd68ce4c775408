/* Merge, against a sort of one input followed by the other. */
#include "tests/sort/pairs.h"
#include "tests/support/refusal.h"

/* The inputs share an array. These unrelated items between them show a read past the first. */
enum { GAP = 3 };

static parprim_status plan_merge(const struct rig *rig, parprim_plan **plan)
{
    return parprim_plan_merge(rig->backend->context, plan, rig->kind.key, rig->kind.value_bytes,
                              rig->limits.length, rig->kind.flags);
}

static const void *input_a(const struct rig *rig, const unsigned char *items)
{
    return rig->shape.length ? items : NULL;
}

static const void *input_b(const struct rig *rig, const unsigned char *items, size_t bytes)
{
    return items && rig->shape.length_b ? items + rig->shape.pitch * bytes : NULL;
}

static parprim_status run_merge(const struct rig *rig, parprim_plan *plan,
                                const struct pointers *at)
{
    return parprim_merge(plan, at->keys_out, at->values_out, input_a(rig, at->keys_in),
                         input_a(rig, at->values_in),
                         input_b(rig, at->keys_in, rig->order.key->bytes),
                         input_b(rig, at->values_in, rig->kind.value_bytes), rig->shape.length,
                         rig->shape.length_b, rig->backend->stream);
}

static size_t solve_merge(struct rig *rig)
{
    const struct shape *shape = &rig->shape;
    const size_t span = rig->keys.in.count;
    size_t count = 0;
    reference_argsort(&rig->order, rig->sources, rig->keys.in.items, 0, span);
    for (size_t i = 0; i < span; i++)
        if (rig->sources[i] < shape->length || rig->sources[i] >= shape->pitch)
            rig->sources[count++] = rig->sources[i];
    return count;
}

static const struct primitive merge = {"merge", false, plan_merge, run_merge, solve_merge};

static void sort_side(struct rig *rig, size_t first, size_t count)
{
    if (count)
        reference_order_keys(&rig->order, buffer_item(&rig->keys.in, first), count);
}

static void fill_unsorted(struct rig *rig, enum distribution distribution, size_t a, size_t b)
{
    rig_fill(rig, distribution,
             (struct shape){.length = a, .rows = 1, .pitch = a + GAP, .length_b = b});
}

/* SORTED and REVERSED give the two sides disjoint ranges. */
static void check_merge(struct rig *rig, enum distribution distribution, size_t a, size_t b)
{
    fill_unsorted(rig, distribution, a, b);
    sort_side(rig, 0, a);
    sort_side(rig, a + GAP, b);
    rig_check(rig, rig_layout(rig));
}

static void test_known(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &merge);
    rig_plan(&rig, (struct kind){PARPRIM_I8, 4, .flags = PARPRIM_INDICES}, array_of(6));
    fill_unsorted(&rig, FEW_DISTINCT, 3, 3);
    memcpy(buffer_item(&rig.keys.in, 0), (int8_t[]){-1, 2, 2}, 3);
    memcpy(buffer_item(&rig.keys.in, 3 + GAP), (int8_t[]){-5, 2, 7}, 3);
    rig_check(&rig, apart);
    array_expect(&rig.values.out.array, "values_out", (uint32_t[]){3, 0, 1, 2, 4, 5}, 4, 6, NULL);
    rig_finish(&rig);
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &merge);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const unsigned flags = PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE;
        rig_plan(&rig, matrix_kind(i + 5 * KEY_TYPE_COUNT, flags), array_of(9001));
        check_merge(&rig, SPECIALS, 300, 401);
        const size_t a = rig_below(&rig, 9002);
        check_merge(&rig, rig_distribution(&rig), a, 9001 - a);
    }
    rig_finish(&rig);
}

static void test_sizes(const struct backend *backend)
{
    static const size_t sizes[][2] = {{0, 0},     {0, 5000}, {5000, 0}, {1, 1},   {1, 20000},
                                      {20000, 3}, {0, 1},    {1, 0},    {31, 33}, {40, 9000}};
    struct rig rig = rig_create(backend, &merge);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        rig_plan(&rig, common_kind(scaled(i, 3 * i)), array_of(20003));
        for (size_t j = 0; j < scaled(LENGTH(sizes), 6); j++)
            check_merge(&rig, j % 2 ? UNIFORM : FEW_DISTINCT, sizes[j][0], sizes[j][1]);
    }
    /* Tiles are multiples of a block of threads. */
    for (size_t edge = 128; edge <= 8192; edge += scaled(128, 3968)) {
        for (size_t count = edge - 1; count <= edge + 1; count++) {
            const size_t a = rig_below(&rig, count + 1);
            rig_plan(&rig, common_kind(rig_below(&rig, 4)), array_of(count));
            check_merge(&rig, UNIFORM, a, count - a);
        }
    }
    rig_finish(&rig);
}

static void test_distributions(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &merge);
    for (size_t i = 0; i < scaled(4, 1); i++) {
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++) {
            rig_plan(&rig, common_kind(i + d / 8 * 8), array_of(20000));
            check_merge(&rig, (enum distribution)d, scaled(9001, 3001), scaled(7001, 2003));
        }
    }
    rig_finish(&rig);
}

static void test_long(const struct backend *backend)
{
    const size_t half = sized(backend, 1500007, 150001, 40009);
    struct rig rig = rig_create(backend, &merge);
    for (size_t i = 0; i < scaled(4, 1); i++) {
        rig_plan(&rig, common_kind(i + 2 * (i % 2)), array_of(2 * half));
        check_merge(&rig, i < 2 ? UNIFORM : FEW_DISTINCT, half, half >> 3 * (i % 2));
    }
    rig_finish(&rig);
}

/* Leaves neither side in order, or only one. */
static void spoil_order(struct rig *rig, size_t way)
{
    if (way == 1)
        sort_side(rig, 0, rig->shape.length);
    if (way == 2)
        sort_side(rig, rig->shape.pitch, rig->shape.length_b);
}

static void test_unsorted(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &merge);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        const size_t count = scaled(20011, 9001);
        rig_plan(&rig, common_kind(scaled(i, 10 * i)), array_of(count));
        const enum distribution backward = rig.kind.flags & PARPRIM_DESCENDING ? SORTED : REVERSED;
        const enum distribution distributions[] = {UNIFORM, backward, SPECIALS};
        for (size_t j = 0; j < LENGTH(distributions); j++) {
            const size_t a = 1000 + rig_below(&rig, count - 2000);
            fill_unsorted(&rig, distributions[j], a, count - a);
            rig_check_spoiled(&rig, spoil_order, (i + j) % 3,
                              (struct fault){"parprim_merge", "order"});
        }
        check_merge(&rig, UNIFORM, 2000, 3000);
    }
    rig_finish(&rig);
}

/* Two inputs of `length` 32-bit keys each, one after the other. */
struct inputs {
    const struct backend *backend;
    parprim_plan *plan;
    struct buffer keys, out, values_out;
};

static struct inputs plan_inputs(const struct backend *backend, parprim_type key, size_t length,
                                 unsigned flags)
{
    struct inputs in = {backend, NULL, buffer_create(backend, "the keys"),
                        buffer_create(backend, "keys_out"), buffer_create(backend, "values_out")};
    buffer_resize(&in.keys, 4, 2 * length);
    buffer_resize(&in.out, 4, 2 * length);
    buffer_resize(&in.values_out, 4, 2 * length);
    buffer_poison(&in.out, 0);
    buffer_poison(&in.values_out, 0);
    MUST(parprim_plan_merge(backend->context, &in.plan, key, flags & PARPRIM_INDICES ? 4 : 0,
                            2 * length, flags));
    return in;
}

/* `culprit` is NULL if both inputs are in order. */
static void expect_order(struct inputs *in, const char *culprit)
{
    const size_t length = in->keys.count / 2;
    const uint32_t *a = buffer_send(&in->keys, 0), *b = a + length;
    const parprim_status status =
        parprim_merge(in->plan, in->out.array.data, in->values_out.array.data, a, NULL, b, NULL,
                      length, length, in->backend->stream);
    if (culprit) {
        check_data_fault(in->backend, status, "parprim_merge", culprit, __FILE__, __LINE__);
    } else {
        MUST(status);
        MUST(parprim_synchronize(in->backend->context, in->backend->stream));
    }
}

/* The inputs interleave. At each place in turn, one input takes a small step back, has an outlier,
 * or starts again from its least key. */
static void sweep_descents(const struct backend *backend, size_t length, size_t first, size_t end,
                           size_t stride)
{
    struct inputs in = plan_inputs(backend, PARPRIM_U32, length, 0);
    for (size_t at = first; at < end; at += stride)
        for (size_t way = 0; way < 6; way++) {
            tap_label("length %zu, place %zu, way %zu", length, at, way);
            for (size_t i = 0; i < 2 * length; i++)
                set_item(in.keys.items, 4, i, 4 * (i % length) + 2 * (i / length) + 1);
            uint32_t *keys = buffer_item(&in.keys, way % 2 * length);
            if (way < 2)
                keys[at] = keys[at - 1] - 1;
            else if (way < 4)
                keys[at - 1] = UINT32_MAX;
            for (size_t i = at; way >= 4 && i < length; i++)
                keys[i] = (uint32_t)(4 * (i - at));
            expect_order(&in, way % 2 ? "keys_b" : "keys_a");
        }
    buffer_check_guards(&in.out);
    MUST(parprim_plan_destroy(in.plan));
}

/* Round the ends of threads' parts, of tiles and of the CPU's tasks. */
static void test_one_descent(const struct backend *backend)
{
    sweep_descents(backend, 70, 1, 70, 1);
    sweep_descents(backend, 9000, 1, 9000, scaled(47, 999));
    sweep_descents(backend, 9000, 1022, 1027, 1);
    sweep_descents(backend, 9000, 2686, 2691, 1);
    sweep_descents(backend, 9000, 8999, 9000, 1);
    sweep_descents(backend, 70000, 32767, 32770, 1);
}

/* Keys that are equal with values have an order when they are alone. */
static void test_equal_floats(const struct backend *backend)
{
    static const uint32_t pairs[][2] = {{0x80000000, 0}, {0x7FC00000, 0xFFC00000}};
    for (unsigned i = 0; i < 16; i++) {
        const unsigned flags = (i & 1 ? PARPRIM_INDICES : 0) | (i & 2 ? PARPRIM_DESCENDING : 0);
        const bool descends = i & 4;
        const bool is_wrong =
            !(flags & PARPRIM_INDICES) && descends != !!(flags & PARPRIM_DESCENDING);
        tap_label("variant %u", i);
        struct inputs in = plan_inputs(backend, PARPRIM_F32, 2, flags);
        for (size_t j = 0; j < 4; j++)
            set_item(in.keys.items, 4, j, pairs[i / 8][j % 2 ^ descends]);
        expect_order(&in, is_wrong ? "order" : NULL);
        MUST(parprim_plan_destroy(in.plan));
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"ties come from the first input first", test_known, ON_BOTH},
        {"every key type and value width", test_matrix, ON_BOTH},
        {"empty, unequal and tile-edge sizes", test_sizes, ON_BOTH},
        {"distributions, with all ties and disjoint ranges", test_distributions, ON_BOTH},
        {"long inputs", test_long, ON_BOTH},
        {"inputs out of order", test_unsorted, ON_BOTH},
        {"one key out of order", test_one_descent, ON_BOTH},
        {"zeros and NaNs in either order", test_equal_floats, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
