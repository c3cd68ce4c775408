/* Multisplit by bucket numbers and by key bits, against a stable sort of the numbers. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

/* With more buckets than this, the calls ask for no offsets. */
enum { MOST_OFFSETS = 1 << 20 };

static parprim_status plan_multisplit(const struct pairs *pairs, parprim_plan **plan)
{
    const struct kind *kind = &pairs->kind;
    if (kind->end_bit)
        return parprim_plan_multisplit_bits(case_context(), plan, kind->key, kind->value_bytes,
                                            kind->begin_bit, kind->end_bit, pairs->limits.length,
                                            kind->flags);
    return parprim_plan_multisplit(case_context(), plan, kind->key, kind->value_bytes,
                                   pairs->limits.length, pairs->limits.parts, kind->flags);
}

static parprim_status run_multisplit(const struct pairs *pairs, parprim_plan *plan,
                                     const struct pointers *at)
{
    if (pairs->kind.end_bit)
        return parprim_multisplit_bits(plan, at->keys_out, at->values_out, at->offsets_out,
                                       at->keys_in, at->values_in, pairs->shape.length,
                                       case_stream());
    return parprim_multisplit(plan, at->keys_out, at->values_out, at->offsets_out, at->keys_in,
                              at->values_in, at->guide, pairs->shape.length, pairs->shape.parts,
                              case_stream());
}

static size_t solve_multisplit(struct pairs *pairs)
{
    const struct order by_number = {.key = &types[PARPRIM_U32]};
    const size_t count = pairs_live_count(pairs);
    reference_argsort(&by_number, pairs->sources, pairs->guide.items, 0, count);

    const size_t bytes = index_bytes(pairs->kind.flags);
    const size_t offsets = pairs->shape.parts <= MOST_OFFSETS ? pairs->shape.parts + 1 : 0;
    array_resize(&pairs->offsets_out, bytes, offsets);
    for (size_t bucket = 0, i = 0; bucket < offsets; bucket++) {
        while (i < count && get_item(pairs->guide.items, 4, pairs->sources[i]) < bucket)
            i++;
        set_item(pairs->offsets_out.items, bytes, bucket, i);
    }
    return pairs->shape.length;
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
static void fill_numbers(struct pairs *pairs, enum distribution distribution, struct shape shape)
{
    pairs_fill(pairs, pairs->seed % 4 ? UNIFORM : SPECIALS, shape);
    pairs_remark(pairs, "numbers %s", distribution_names[distribution]);
    void *numbers = array_resize(&pairs->guide, 4, shape.length);
    fill_keys(&types[PARPRIM_U32], distribution, numbers, shape.length, ~pairs->seed);
    for (size_t i = 0; i < shape.length; i++)
        set_item(numbers, 4, i, get_item(numbers, 4, i) * shape.parts >> 32);
}

static void check_numbers(struct pairs *pairs, enum distribution distribution, struct shape shape)
{
    fill_numbers(pairs, distribution, shape);
    pairs_check(pairs, pairs_layout(pairs));
}

/* Here only the reference reads the numbers. */
static void check_bits(struct pairs *pairs, enum distribution distribution, size_t count)
{
    const struct kind *kind = &pairs->kind;
    pairs_fill(pairs, distribution, split(count, (size_t)1 << (kind->end_bit - kind->begin_bit)));
    void *numbers = array_resize(&pairs->guide, 4, count);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *key = array_item(&pairs->keys.in, i);
        uint64_t number = 0;
        for (unsigned bit = kind->end_bit; bit-- > kind->begin_bit;)
            number = 2 * number + (key[bit / 8] >> bit % 8 & 1);
        set_item(numbers, 4, i, number);
    }
    pairs_check(pairs, pairs_layout(pairs));
}

static struct kind split_kind(size_t number)
{
    struct kind kind = common_kind(number);
    kind.flags &= ~(unsigned)PARPRIM_DESCENDING;
    return with_flags(kind, number % 3 == 1 ? PARPRIM_INDEX_64 : 0);
}

TEST("a known split", ON_BOTH)
{
    struct pairs pairs = {.primitive = &multisplit};
    pairs_plan(&pairs, (struct kind){.key = PARPRIM_U8}, split(5, 4));
    fill_numbers(&pairs, UNIFORM, pairs.limits);
    memcpy(pairs.keys.in.items, (uint8_t[]){50, 40, 30, 20, 10}, 5);
    memcpy(pairs.guide.items, (uint32_t[]){2, 0, 2, 3, 0}, 20);
    pairs_check(&pairs, apart);
    EXPECT_ITEMS(&pairs.keys.out, (uint8_t[]){40, 10, 50, 30, 20}, 1, 5, NULL);
    EXPECT_ITEMS(&pairs.offsets_out, (uint32_t[]){0, 2, 2, 4, 5}, 4, 5, NULL);
}

TEST("every key type and value width", ON_BOTH)
{
    const size_t most = 12007;
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        struct kind kind =
            matrix_kind(i + 4 * KEY_TYPE_COUNT, PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE);
        const size_t buckets = 1 + random_size(&pairs.random, 5000);
        pairs_plan(&pairs, kind, split(most, buckets));
        check_numbers(&pairs, UNIFORM, split(i % 2 ? most : 700, buckets));
        const size_t count = random_size(&pairs.random, most);
        const size_t fewer = 1 + random_below(&pairs.random, buckets);
        check_numbers(&pairs, random_distribution(&pairs.random), split(count, fewer));

        const unsigned bits = 8 * (unsigned)types[kind.key].bytes;
        const unsigned width = 1 + (unsigned)random_below(&pairs.random, bits < 14 ? bits : 14);
        kind.begin_bit =
            i % 3 ? (unsigned)random_below(&pairs.random, bits - width + 1) : bits - width;
        kind.end_bit = kind.begin_bit + width;
        pairs_plan(&pairs, kind, array_of(most));
        check_bits(&pairs, UNIFORM, i % 2 ? 700 : most);
        check_bits(&pairs, SPECIALS, random_size(&pairs.random, most));
    }
}

TEST("from 1 to 2^32 buckets", ON_BOTH)
{
    static const size_t buckets[] = {1,  256, 257,   65537, (size_t)1 << 32, 2,      3,
                                     32, 255, 65536, 1000,  MOST_OFFSETS,    3000000};
    const size_t most = scaled(40009, 10007);
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(2 * LENGTH(buckets), 5); i++) {
        const size_t parts = buckets[i % LENGTH(buckets)];
        pairs_plan(&pairs, split_kind(i), split(most, parts));
        check_numbers(&pairs, UNIFORM, split(most, parts));
        check_numbers(&pairs, FEW_DISTINCT, split(most / 9, parts));
        check_numbers(&pairs, UNIFORM, split(300, parts < 7 ? parts : 7));
    }
}

TEST("bits of signed, float and U128 keys", ON_BOTH)
{
    static const struct kind kinds[] = {
        {PARPRIM_F32, 0, 0, 23, 32},  {PARPRIM_U128, 0, 0, 60, 70},   {PARPRIM_I32, 4, 0, 0, 32},
        {PARPRIM_I8, 0, 0, 7, 8},     {PARPRIM_F64, 4, 0, 44, 64},    {PARPRIM_U128, 8, 0, 3, 11},
        {PARPRIM_U128, 3, 0, 48, 80}, {PARPRIM_U128, 0, 0, 120, 128}, {PARPRIM_F16, 0, 0, 0, 16},
        {PARPRIM_BF16, 4, 0, 0, 16},  {PARPRIM_I64, 0, 0, 32, 64},    {PARPRIM_U32, 0, 0, 0, 8},
        {PARPRIM_U128, 0, 0, 64, 65}, {PARPRIM_I8, 0, 0, 0, 8},
    };
    const size_t most = scaled(30011, 10007);
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 4); i++) {
        pairs_plan(&pairs, with_flags(kinds[i], i % 2 ? PARPRIM_INDEX_64 : 0), array_of(most));
        check_bits(&pairs, UNIFORM, most);
        check_bits(&pairs, SPECIALS, most / 5);
    }
}

TEST("no items still have offsets", ON_BOTH)
{
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < 4; i++) {
        struct kind kind = split_kind(i);
        kind.end_bit = i / 2 * 9;
        pairs_plan(&pairs, kind, split(i % 2 * 100, 512));
        fill_numbers(&pairs, UNIFORM, split(0, 512));
        pairs_check(&pairs, apart);
        EXPECT_ITEMS(&pairs.offsets_out, case_alloc(513 * 8), index_bytes(kind.flags), 513, NULL);
        pairs_check(&pairs, (struct layout){.no_offsets_out = true});
    }
}

TEST("distributions", ON_BOTH)
{
    const size_t count = sized(backend, 1500007, 70001, 20011);
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t d = 0; d < DISTRIBUTION_COUNT; d += scaled(1, 3)) {
        pairs_plan(&pairs, split_kind(d), split(count, d % 2 ? 256 : 40000));
        check_numbers(&pairs, (enum distribution)d, pairs.limits);
    }
}

static void check_count(struct pairs *pairs, size_t count)
{
    if (pairs->kind.end_bit)
        check_bits(pairs, UNIFORM, count);
    else
        check_numbers(pairs, UNIFORM, split(count, pairs->limits.parts));
}

TEST("count source", ON_BOTH)
{
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(2 * COMMON_KINDS, 2); i++) {
        struct kind kind = split_kind(i);
        kind.end_bit = (i + i / COMMON_KINDS) % 2 ? 6 : 0;
        pairs_plan(&pairs, kind, split(12007, 1000));
        pairs_check_count_sources(&pairs, check_count);
    }
}

TEST("count source of a large call", ON_GPU)
{
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(8, 1); i++) {
        struct kind kind = split_kind(i / 2);
        kind.end_bit = i % 2 ? 12 : 0;
        pairs_plan(&pairs, kind, split(PORTABLE_SURVEYED_COUNT + 9001, i % 4 ? 200 : 1000));
        pairs_check_count_sources(&pairs, check_count);
    }
}

enum { WRONG_WAYS = 3 };

static const struct fault wrong_number = {"parprim_multisplit", "bucket_of"};

static void spoil_numbers(struct pairs *pairs, size_t way)
{
    for (size_t i = 0; i < pairs->guide.count; i += 1 + way) {
        const uint64_t numbers[WRONG_WAYS] = {random_below(&pairs->random, UINT32_MAX), UINT32_MAX,
                                              pairs->shape.parts};
        set_item(pairs->guide.items, 4, i, numbers[way]);
    }
}

TEST("numbers out of range", ON_BOTH)
{
    static const size_t buckets[] = {200, 1, 256, 5000};
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        pairs_plan(&pairs, with_flags(split_kind(i), i % 3 ? 0 : PARPRIM_EXTERNAL_WORKSPACE),
                   split(i % 5 ? 12007 : 900, buckets[i % LENGTH(buckets)]));
        for (size_t way = 0; way < WRONG_WAYS; way++) {
            fill_numbers(&pairs, UNIFORM, pairs.limits);
            pairs_check_spoiled(&pairs, spoil_numbers, way, wrong_number);
        }
        check_numbers(&pairs, UNIFORM, pairs.limits);
    }
}

/* A number that is just too great, or one whose low bits are those of a bucket. */
static void spoil_one_number(struct pairs *pairs, size_t at)
{
    set_item(pairs->guide.items, 4, at,
             random_below(&pairs->random, 2) ? pairs->shape.parts : 1U << 31);
}

/* The count source takes a call from above what fits on chip to below. */
TEST("one number out of range", ON_BOTH)
{
    static const struct kind kinds[] = {{.key = PARPRIM_U32},
                                        {PARPRIM_U128, 24, .flags = PARPRIM_INDEX_64},
                                        {PARPRIM_U8, 4, .flags = PARPRIM_INDICES}};
    const size_t most = scaled(300007, 20011);
    const size_t counts[] = {1, 700, most, most};
    struct pairs pairs = {.primitive = &multisplit};
    for (size_t i = 0; i < LENGTH(kinds) * LENGTH(counts); i++) {
        const struct shape shape = split(counts[i % LENGTH(counts)], i % 3 ? 200 : 5000);
        pairs_plan(&pairs, kinds[i / LENGTH(counts)], split(most, shape.parts + 9));
        if (i % LENGTH(counts) == 3)
            pairs_set_count_source(&pairs, &(uint64_t){777});
        for (size_t half = 0; half <= 2; half++) {
            fill_numbers(&pairs, half ? UNIFORM : FEW_DISTINCT, shape);
            pairs_check_spoiled(&pairs, spoil_one_number, (pairs_live_count(&pairs) - 1) * half / 2,
                                wrong_number);
        }
        fill_numbers(&pairs, UNIFORM, shape);
        if (pairs_live_count(&pairs) < shape.length)
            spoil_one_number(&pairs, pairs_live_count(&pairs));
        pairs_check(&pairs, apart);
    }
}
