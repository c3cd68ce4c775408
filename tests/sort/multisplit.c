/* Multisplit by bucket numbers and by key bits, against a stable sort of the numbers. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

/* With more buckets than this, the calls ask for no offsets. */
enum { MOST_OFFSETS = 1 << 20 };

static parprim_status plan_multisplit(const struct rig *rig, parprim_plan **plan)
{
    const struct kind *kind = &rig->kind;
    if (kind->end_bit)
        return parprim_plan_multisplit_bits(rig->backend->context, plan, kind->key,
                                            kind->value_bytes, kind->begin_bit, kind->end_bit,
                                            rig->limits.length, kind->flags);
    return parprim_plan_multisplit(rig->backend->context, plan, kind->key, kind->value_bytes,
                                   rig->limits.length, rig->limits.parts, kind->flags);
}

static parprim_status run_multisplit(const struct rig *rig, parprim_plan *plan,
                                     const struct pointers *at)
{
    if (rig->kind.end_bit)
        return parprim_multisplit_bits(plan, at->keys_out, at->values_out, at->offsets_out,
                                       at->keys_in, at->values_in, rig->shape.length,
                                       rig->backend->stream);
    return parprim_multisplit(plan, at->keys_out, at->values_out, at->offsets_out, at->keys_in,
                              at->values_in, at->guide, rig->shape.length, rig->shape.parts,
                              rig->backend->stream);
}

static size_t solve_multisplit(struct rig *rig)
{
    const struct order by_number = {.key = &types[PARPRIM_U32]};
    const size_t count = rig_live_count(rig);
    reference_argsort(&by_number, rig->sources, rig->guide.items, 0, count);

    const size_t bytes = index_bytes(rig->kind.flags);
    const size_t offsets = rig->shape.parts <= MOST_OFFSETS ? rig->shape.parts + 1 : 0;
    buffer_resize(&rig->offsets_out, bytes, offsets);
    for (size_t bucket = 0, i = 0; bucket < offsets; bucket++) {
        while (i < count && get_item(rig->guide.items, 4, rig->sources[i]) < bucket)
            i++;
        set_item(rig->offsets_out.items, bytes, bucket, i);
    }
    return rig->shape.length;
}

static const struct primitive multisplit = {"multisplit", true, plan_multisplit, run_multisplit,
                                            solve_multisplit};

static struct shape split(size_t count, size_t buckets)
{
    struct shape shape = array_of(count);
    shape.parts = buckets;
    return shape;
}

/* The distribution is that of the numbers. The keys only ride along, so they must keep any bits. */
static void fill_numbers(struct rig *rig, enum distribution distribution, struct shape shape)
{
    rig_fill(rig, rig->seed % 4 ? UNIFORM : SPECIALS, shape);
    rig_remark(rig, "numbers %s", distribution_names[distribution]);
    void *numbers = buffer_resize(&rig->guide, 4, shape.length);
    fill_keys(&types[PARPRIM_U32], distribution, numbers, shape.length, ~rig->seed);
    for (size_t i = 0; i < shape.length; i++)
        set_item(numbers, 4, i, get_item(numbers, 4, i) * shape.parts >> 32);
}

static void check_numbers(struct rig *rig, enum distribution distribution, struct shape shape)
{
    fill_numbers(rig, distribution, shape);
    rig_check(rig, rig_layout(rig));
}

/* Here only the reference reads the numbers. */
static void check_bits(struct rig *rig, enum distribution distribution, size_t count)
{
    const struct kind *kind = &rig->kind;
    rig_fill(rig, distribution, split(count, (size_t)1 << (kind->end_bit - kind->begin_bit)));
    void *numbers = buffer_resize(&rig->guide, 4, count);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *key = buffer_item(&rig->keys.in, i);
        uint64_t number = 0;
        for (unsigned bit = kind->end_bit; bit-- > kind->begin_bit;)
            number = 2 * number + (key[bit / 8] >> bit % 8 & 1);
        set_item(numbers, 4, i, number);
    }
    rig_check(rig, rig_layout(rig));
}

static struct kind split_kind(size_t number)
{
    struct kind kind = common_kind(number);
    kind.flags &= ~(unsigned)PARPRIM_DESCENDING;
    return with_flags(kind, number % 3 == 1 ? PARPRIM_INDEX_64 : 0);
}

static void test_known(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &multisplit);
    rig_plan(&rig, (struct kind){.key = PARPRIM_U8}, split(5, 4));
    fill_numbers(&rig, UNIFORM, rig.limits);
    memcpy(rig.keys.in.items, (uint8_t[]){50, 40, 30, 20, 10}, 5);
    memcpy(rig.guide.items, (uint32_t[]){2, 0, 2, 3, 0}, 20);
    rig_check(&rig, apart);
    array_expect(&rig.keys.out.array, "keys_out", (uint8_t[]){40, 10, 50, 30, 20}, 1, 5, NULL);
    array_expect(&rig.offsets_out.array, "offsets_out", (uint32_t[]){0, 2, 2, 4, 5}, 4, 5, NULL);
    rig_finish(&rig);
}

static void test_matrix(const struct backend *backend)
{
    const size_t most = 12007;
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        struct kind kind =
            matrix_kind(i + 4 * KEY_TYPE_COUNT, PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE);
        const size_t buckets = 1 + rig_size(&rig, 5000);
        rig_plan(&rig, kind, split(most, buckets));
        check_numbers(&rig, UNIFORM, split(i % 2 ? most : 700, buckets));
        const size_t count = rig_size(&rig, most);
        const size_t fewer = 1 + rig_below(&rig, buckets);
        check_numbers(&rig, rig_distribution(&rig), split(count, fewer));

        const unsigned bits = 8 * (unsigned)types[kind.key].bytes;
        const unsigned width = 1 + (unsigned)rig_below(&rig, bits < 14 ? bits : 14);
        kind.begin_bit = i % 3 ? (unsigned)rig_below(&rig, bits - width + 1) : bits - width;
        kind.end_bit = kind.begin_bit + width;
        rig_plan(&rig, kind, array_of(most));
        check_bits(&rig, UNIFORM, i % 2 ? 700 : most);
        check_bits(&rig, SPECIALS, rig_size(&rig, most));
    }
    rig_finish(&rig);
}

static void test_bucket_counts(const struct backend *backend)
{
    static const size_t buckets[] = {1,  256, 257,   65537, (size_t)1 << 32, 2,      3,
                                     32, 255, 65536, 1000,  MOST_OFFSETS,    3000000};
    const size_t most = scaled(40009, 10007);
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(2 * LENGTH(buckets), 5); i++) {
        const size_t parts = buckets[i % LENGTH(buckets)];
        rig_plan(&rig, split_kind(i), split(most, parts));
        check_numbers(&rig, UNIFORM, split(most, parts));
        check_numbers(&rig, FEW_DISTINCT, split(most / 9, parts));
        check_numbers(&rig, UNIFORM, split(300, parts < 7 ? parts : 7));
    }
    rig_finish(&rig);
}

static void test_bit_ranges(const struct backend *backend)
{
    static const struct kind kinds[] = {
        {PARPRIM_F32, 0, 0, 23, 32},  {PARPRIM_U128, 0, 0, 60, 70},   {PARPRIM_I32, 4, 0, 0, 32},
        {PARPRIM_I8, 0, 0, 7, 8},     {PARPRIM_F64, 4, 0, 44, 64},    {PARPRIM_U128, 8, 0, 3, 11},
        {PARPRIM_U128, 3, 0, 48, 80}, {PARPRIM_U128, 0, 0, 120, 128}, {PARPRIM_F16, 0, 0, 0, 16},
        {PARPRIM_BF16, 4, 0, 0, 16},  {PARPRIM_I64, 0, 0, 32, 64},    {PARPRIM_U32, 0, 0, 0, 8},
        {PARPRIM_U128, 0, 0, 64, 65}, {PARPRIM_I8, 0, 0, 0, 8},
    };
    const size_t most = scaled(30011, 10007);
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(LENGTH(kinds), 4); i++) {
        rig_plan(&rig, with_flags(kinds[i], i % 2 ? PARPRIM_INDEX_64 : 0), array_of(most));
        check_bits(&rig, UNIFORM, most);
        check_bits(&rig, SPECIALS, most / 5);
    }
    rig_finish(&rig);
}

static void test_no_items(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < 4; i++) {
        struct kind kind = split_kind(i);
        kind.end_bit = i / 2 * 9;
        rig_plan(&rig, kind, split(i % 2 * 100, 512));
        fill_numbers(&rig, UNIFORM, split(0, 512));
        rig_check(&rig, apart);
        array_expect(&rig.offsets_out.array, "offsets_out", case_alloc(513 * 8),
                     index_bytes(kind.flags), 513, NULL);
        rig_check(&rig, (struct layout){.no_offsets_out = true});
    }
    rig_finish(&rig);
}

static void test_distributions(const struct backend *backend)
{
    const size_t count = sized(backend, 1500007, 70001, 20011);
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t d = 0; d < DISTRIBUTION_COUNT; d += scaled(1, 3)) {
        rig_plan(&rig, split_kind(d), split(count, d % 2 ? 256 : 40000));
        check_numbers(&rig, (enum distribution)d, rig.limits);
    }
    rig_finish(&rig);
}

static void check_count(struct rig *rig, size_t count)
{
    if (rig->kind.end_bit)
        check_bits(rig, UNIFORM, count);
    else
        check_numbers(rig, UNIFORM, split(count, rig->limits.parts));
}

static void test_count_source(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(2 * COMMON_KINDS, 2); i++) {
        struct kind kind = split_kind(i);
        kind.end_bit = (i + i / COMMON_KINDS) % 2 ? 6 : 0;
        rig_plan(&rig, kind, split(12007, 1000));
        rig_check_count_sources(&rig, check_count);
    }
    rig_finish(&rig);
}

static void test_large_count_source(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(8, 1); i++) {
        struct kind kind = split_kind(i / 2);
        kind.end_bit = i % 2 ? 12 : 0;
        rig_plan(&rig, kind, split(PORTABLE_SAMPLED_COUNT + 9001, i % 4 ? 200 : 1000));
        rig_check_count_sources(&rig, check_count);
    }
    rig_finish(&rig);
}

enum { WRONG_WAYS = 3 };

static const struct fault wrong_number = {"parprim_multisplit", "bucket_of"};

static void spoil_numbers(struct rig *rig, size_t way)
{
    for (size_t i = 0; i < rig->guide.count; i += 1 + way) {
        const uint64_t numbers[WRONG_WAYS] = {rig_below(rig, UINT32_MAX), UINT32_MAX,
                                              rig->shape.parts};
        set_item(rig->guide.items, 4, i, numbers[way]);
    }
}

static void test_wrong_numbers(const struct backend *backend)
{
    static const size_t buckets[] = {200, 1, 256, 5000};
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        rig_plan(&rig, with_flags(split_kind(i), i % 3 ? 0 : PARPRIM_EXTERNAL_WORKSPACE),
                 split(i % 5 ? 12007 : 900, buckets[i % LENGTH(buckets)]));
        for (size_t way = 0; way < WRONG_WAYS; way++) {
            fill_numbers(&rig, UNIFORM, rig.limits);
            rig_check_spoiled(&rig, spoil_numbers, way, wrong_number);
        }
        check_numbers(&rig, UNIFORM, rig.limits);
    }
    rig_finish(&rig);
}

/* A number that is just too great, or one whose low bits are those of a bucket. */
static void spoil_one_number(struct rig *rig, size_t at)
{
    set_item(rig->guide.items, 4, at, rig_below(rig, 2) ? rig->shape.parts : 1U << 31);
}

/* The count source takes a call from above what fits on chip to below. */
static void test_one_wrong_number(const struct backend *backend)
{
    static const struct kind kinds[] = {{.key = PARPRIM_U32},
                                        {PARPRIM_U128, 24, .flags = PARPRIM_INDEX_64},
                                        {PARPRIM_U8, 4, .flags = PARPRIM_INDICES}};
    const size_t most = scaled(300007, 20011);
    const size_t counts[] = {1, 700, most, most};
    struct rig rig = rig_create(backend, &multisplit);
    for (size_t i = 0; i < LENGTH(kinds) * LENGTH(counts); i++) {
        const struct shape shape = split(counts[i % LENGTH(counts)], i % 3 ? 200 : 5000);
        rig_plan(&rig, kinds[i / LENGTH(counts)], split(most, shape.parts + 9));
        if (i % LENGTH(counts) == 3)
            rig_set_count_source(&rig, &(uint64_t){777});
        for (size_t half = 0; half <= 2; half++) {
            fill_numbers(&rig, half ? UNIFORM : FEW_DISTINCT, shape);
            rig_check_spoiled(&rig, spoil_one_number, (rig_live_count(&rig) - 1) * half / 2,
                              wrong_number);
        }
        fill_numbers(&rig, UNIFORM, shape);
        if (rig_live_count(&rig) < shape.length)
            spoil_one_number(&rig, rig_live_count(&rig));
        rig_check(&rig, apart);
    }
    rig_finish(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"a known split", test_known, ON_BOTH},
        {"every key type and value width", test_matrix, ON_BOTH},
        {"from 1 to 2^32 buckets", test_bucket_counts, ON_BOTH},
        {"bits of signed, float and U128 keys", test_bit_ranges, ON_BOTH},
        {"no items still have offsets", test_no_items, ON_BOTH},
        {"distributions", test_distributions, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"count source of a large call", test_large_count_source, ON_GPU},
        {"numbers out of range", test_wrong_numbers, ON_BOTH},
        {"one number out of range", test_one_wrong_number, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
