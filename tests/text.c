/* The string sort, the suffix array and the Burrows-Wheeler transform. */
#include "tests/support/array.h"
#include "tests/support/random.h"
#include "tests/support/reference_text.h"
#include "tests/support/refusal.h"

#include <string.h>

/* Plans and arrays for many calls, with a lent workspace that is full of garbage at first. */
struct fixture {
    const struct backend *backend;
    parprim_plan *plans[2];
    struct array text, in, out, index, workspace;
    uint32_t *expected, *scratch;
    size_t calls;
};

static struct fixture open_fixture(const struct backend *backend, parprim_plan *first,
                                   parprim_plan *second, size_t count, size_t text_bytes)
{
    struct fixture fixture = {
        .backend = backend,
        .plans = {first, second},
        .text = array_create(backend, text_bytes),
        .in = array_create(backend, count * sizeof(uint32_t)),
        .out = array_create(backend, count * sizeof(uint32_t)),
        .index = array_create(backend, sizeof(uint32_t)),
        .expected = case_alloc(count * sizeof(uint32_t)),
        .scratch = case_alloc((count + 1) * sizeof(uint32_t)),
    };
    size_t bytes = 0;
    MUST(parprim_plan_workspace_bytes(second, &bytes));
    fixture.workspace = array_create(backend, bytes);
    void *workspace = array_put_garbage(&fixture.workspace, 16, count);
    MUST(parprim_plan_set_workspace(first, workspace, bytes));
    MUST(parprim_plan_set_workspace(second, workspace, bytes));
    return fixture;
}

static void close_fixture(struct fixture *fixture)
{
    array_get(&fixture->workspace, "the workspace");
    MUST(parprim_plan_destroy(fixture->plans[0]));
    MUST(parprim_plan_destroy(fixture->plans[1]));
}

static struct fixture suffix_fixture(const struct backend *backend, size_t count)
{
    parprim_plan *array = NULL;
    parprim_plan *bwt = NULL;
    MUST(parprim_plan_suffix_array(backend->context, &array, count, PARPRIM_EXTERNAL_WORKSPACE));
    MUST(parprim_plan_bwt(backend->context, &bwt, count, PARPRIM_EXTERNAL_WORKSPACE));
    return open_fixture(backend, array, bwt, count, count);
}

static struct fixture string_fixture(const struct backend *backend, size_t count, size_t text_bytes)
{
    const unsigned flags = PARPRIM_EXTERNAL_WORKSPACE;
    parprim_plan *bytes = NULL;
    parprim_plan *words = NULL;
    MUST(parprim_plan_sort_strings(backend->context, &bytes, PARPRIM_U8, count, flags));
    MUST(parprim_plan_sort_strings(backend->context, &words, PARPRIM_U32, count, flags));
    return open_fixture(backend, bytes, words, count, text_bytes);
}

static const uint32_t *run_suffix_array(struct fixture *fixture, const void *text, size_t count)
{
    MUST(parprim_suffix_array(fixture->plans[0],
                              array_put(&fixture->out, NULL, count * sizeof(uint32_t), 4),
                              array_put(&fixture->text, text, count, fixture->calls++ % 8), count,
                              fixture->backend->stream));
    array_expect_untouched(&fixture->text, "text", text);
    return array_get(&fixture->out, "starts_out");
}

static void expect_bwt(struct fixture *fixture, const void *text, size_t count,
                       const void *expected, uint32_t index)
{
    MUST(parprim_bwt(fixture->plans[1], array_put(&fixture->out, NULL, count, 1),
                     array_put(&fixture->index, NULL, sizeof index, 4),
                     array_put(&fixture->text, text, count, 3), count, fixture->backend->stream));
    array_expect(&fixture->out, "out", expected, 1, count, NULL);
    array_expect(&fixture->index, "index_out", &index, sizeof index, 1, NULL);
}

/* In linear time: the starts are a permutation, and each suffix follows the one before by its first
 * byte or else by the place of its rest. Only the suffix array passes. */
static bool is_suffix_array(const uint32_t *starts, const uint8_t *text, size_t count,
                            uint32_t *places)
{
    memset(places, 0, (count + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        if (starts[i] >= count || places[starts[i]])
            return false;
        places[starts[i]] = (uint32_t)i + 1;
    }
    for (size_t i = 1; i < count; i++) {
        const uint32_t a = starts[i - 1];
        const uint32_t b = starts[i];
        if (text[a] != text[b] ? text[a] > text[b] : places[a + 1] > places[b + 1])
            return false;
    }
    return true;
}

enum pattern { RANDOM, TWO_BYTES, REPEATS, ZEROS, ONE_BYTE, FIBONACCI, PATTERNS };

static void fill_pattern(uint8_t *text, size_t count, enum pattern pattern)
{
    uint64_t random = count;
    size_t distance = 1;
    size_t lengths[] = {1, 2}; /* of the last two Fibonacci words */
    tap_label("pattern %d, count %zu", pattern, count);
    for (size_t i = 0; i < count; i++) {
        if (pattern == REPEATS && random_below(&random, 500) == 0)
            distance = 1 + random_below(&random, 2 * i);
        if (i == lengths[0] + lengths[1]) {
            lengths[0] = lengths[1];
            lengths[1] = i;
        }
        if (pattern == FIBONACCI)
            text[i] = i < 2 ? (uint8_t)(0x80 - i) : text[i - lengths[1]];
        else if (pattern == ZEROS || pattern == ONE_BYTE)
            text[i] = pattern == ZEROS ? 0 : 0xff;
        else if (pattern == REPEATS && distance > 1 && distance <= i)
            text[i] = text[i - distance];
        else
            text[i] = (uint8_t)random_below(&random, pattern == TWO_BYTES ? 2 : 256);
    }
}

static void test_suffix_examples(const struct backend *backend)
{
    static const uint32_t banana[] = {5, 3, 1, 0, 4, 2};
    struct fixture fixture = suffix_fixture(backend, 7);
    CHECK(memcmp(run_suffix_array(&fixture, "banana", 6), banana, sizeof banana) == 0);
    expect_bwt(&fixture, "banana", 6, "nnbaaa", 3);
    expect_bwt(&fixture, "banana", 7, "annb\0aa", 4);
    expect_bwt(&fixture, "bab", 3, "bab", 2);
    close_fixture(&fixture);
}

static void test_short_texts(const struct backend *backend)
{
    static const size_t counts[] = {10, 257, 2,  26, 1,  3,  7,  8,   9,   16,  17,  25,
                                    31, 32,  33, 57, 58, 64, 65, 122, 255, 256, 1018};
    enum { MOST = 1018 };
    struct fixture fixture = suffix_fixture(backend, MOST);
    uint8_t text[MOST];
    uint8_t transform[MOST];
    for (size_t i = 0; i < scaled(LENGTH(counts), 3); i++) {
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
            const size_t count = counts[i];
            fill_pattern(text, count, pattern);
            reference_suffix_array(fixture.expected, text, count);
            run_suffix_array(&fixture, text, count);
            array_expect(&fixture.out, "starts_out", fixture.expected, sizeof(uint32_t), count,
                         NULL);
            const uint32_t index = reference_bwt(transform, text, fixture.expected, count);
            expect_bwt(&fixture, text, count, transform, index);
        }
    }
    close_fixture(&fixture);
}

static void check_long_texts(const struct backend *backend, size_t count)
{
    struct fixture fixture = suffix_fixture(backend, count);
    uint8_t *text = case_alloc(count);
    uint8_t *transform = case_alloc(count);
    for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
        fill_pattern(text, count, pattern);
        const uint32_t *starts = run_suffix_array(&fixture, text, count);
        if (CHECK(is_suffix_array(starts, text, count, fixture.scratch)) && pattern == REPEATS)
            expect_bwt(&fixture, text, count, transform,
                       reference_bwt(transform, text, starts, count));
    }
    close_fixture(&fixture);
}

static void test_long_texts(const struct backend *backend)
{
    check_long_texts(backend, scaled(backend->is_gpu ? 3 * MIB + 1 : 128 * KIB - 1, 10001));
}

/* The GPU's sort takes other routes from this count on. */
static void test_huge_texts(const struct backend *backend)
{
    check_long_texts(backend, 32 * MIB + 1);
}

/* Every other call is in place. */
static void expect_strings(struct fixture *fixture, const struct text *text, const uint32_t *starts,
                           size_t count, const uint32_t *expected)
{
    const size_t bytes = count * sizeof *starts;
    const bool in_place = fixture->calls++ % 2;
    const void *units = array_put(&fixture->text, text->units, text->count * text->unit_bytes,
                                  fixture->calls / 2 * text->unit_bytes % 8);
    const void *in = array_put(&fixture->in, starts, bytes, 0);
    void *out = array_put(&fixture->out, in_place ? starts : NULL, bytes, 4);
    MUST(parprim_sort_strings(fixture->plans[text->unit_bytes > 1], out, in_place ? out : in, units,
                              text->terminator, count, text->count, fixture->backend->stream));
    array_expect(&fixture->out, "starts_out", expected, sizeof *starts, count, NULL);
    array_expect_untouched(&fixture->in, "starts_in", starts);
    array_expect_untouched(&fixture->text, "text", text->units);
}

static void check_strings(struct fixture *fixture, const struct text *text, const uint32_t *starts,
                          size_t count)
{
    tap_label("%zu strings in %zu units of %zu bytes, terminator %u", count, text->count,
              text->unit_bytes, text->terminator);
    reference_sort_strings(fixture->expected, starts, count, text);
    expect_strings(fixture, text, starts, count, fixture->expected);
}

#define LIST(...) ((uint32_t[]){__VA_ARGS__})

static void test_string_examples(const struct backend *backend)
{
    char fruit[] = "pear\0fig\0apple";
    char commas[] = "ab,ab!,ab";
    uint32_t words[] = {0x70656172, 0x73000000, 0x66696700, 0x70656172, 0};
    uint32_t high_zeros[] = {0x61, 0x200, 0x61, 0x100};
    struct fixture fixture = string_fixture(backend, 5, sizeof words);
    expect_strings(&fixture, &(struct text){fruit, 15, 1, 0}, LIST(0, 5, 9), 3, LIST(9, 5, 0));
    expect_strings(&fixture, &(struct text){words, 5, 4, 0}, LIST(0, 2, 3), 3, LIST(2, 3, 0));
    expect_strings(&fixture, &(struct text){high_zeros, 4, 4, 0}, LIST(0, 2), 2, LIST(2, 0));
    expect_strings(&fixture, &(struct text){commas, 9, 1, ','}, LIST(0, 7, 3, UINT32_MAX, 2), 5,
                   LIST(UINT32_MAX, 2, 3, 0, 7));
    expect_strings(&fixture, &(struct text){fruit, 0, 1, 0}, LIST(3, 0, 2), 3, LIST(3, 0, 2));
    close_fixture(&fixture);
}

/* Mostly one unit, so that strings share long prefixes and many are equal. Other units are next to
 * the terminator, or hold it in a higher byte. */
static void fill_strings(const struct text *text, size_t mean_length, uint64_t *random)
{
    const uint64_t end = text->terminator;
    const uint64_t rare[] = {end, end | 0x80000000, end ^ 1, end << 8 | (end ^ 0x80)};
    for (size_t i = 0; i < text->count; i++) {
        const uint64_t draw = random_below(random, 2 * mean_length);
        set_item(text->units, text->unit_bytes, i, draw < LENGTH(rare) ? rare[draw] : 'e');
    }
}

/* The strings overlap, some start at one place, some out of range, and the last has no end. */
static void check_random_strings(struct fixture *fixture, struct text text, size_t count,
                                 size_t mean_length)
{
    uint64_t random = count + fixture->calls;
    fill_strings(&text, mean_length, &random);
    for (size_t i = 0; i < count; i++)
        fixture->scratch[i] = (uint32_t)random_below(&random, i % 50 ? text.count + 2 : UINT32_MAX);
    check_strings(fixture, &text, fixture->scratch, count);
}

static void test_random_strings(const struct backend *backend)
{
    static const size_t counts[] = {1000, 2, 1, 3, 32, 33, 257, 4096, 10001};
    static const unsigned terminators[] = {0, '\n', 255};
    enum { MOST = 10001 };
    struct fixture fixture = string_fixture(backend, MOST, MOST * sizeof(uint32_t));
    struct text text = {.units = case_alloc(MOST * sizeof(uint32_t))};
    for (size_t i = 0; i < scaled(LENGTH(counts), 2); i++) {
        for (size_t turn = 0; turn < 4 * LENGTH(terminators); turn++) {
            text.count = counts[i];
            text.unit_bytes = turn / 2 % 2 ? sizeof(uint32_t) : 1;
            text.terminator = terminators[turn / 4];
            check_random_strings(&fixture, text, counts[i], turn % 3 ? 20 : 4);
        }
    }
    close_fixture(&fixture);
}

static void test_long_ties(const struct backend *backend)
{
    const size_t count = scaled(backend->is_gpu ? MIB + 1 : 150001, 12000);
    struct fixture fixture = string_fixture(backend, count, count);
    const struct text text = {case_alloc(count), count, 1, 0};
    check_random_strings(&fixture, text, count, 24);
    check_random_strings(&fixture, text, count, 6);
    close_fixture(&fixture);
}

/* They differ at most in their last bytes, and the last is cut short by the end of the text. */
static void test_long_strings(const struct backend *backend)
{
    enum { COUNT = 9 };
    const size_t length = scaled(100003, 1003);
    struct fixture fixture = string_fixture(backend, COUNT, COUNT * length);
    uint8_t *bytes = memset(case_alloc(COUNT * length), 'a', COUNT * length);
    for (size_t i = 0; i < COUNT; i++) {
        fixture.scratch[i] = (uint32_t)(i * length);
        bytes[(i + 1) * length - 2] = (uint8_t)('z' - i % 4);
        bytes[(i + 1) * length - 1] = 0;
    }
    check_strings(&fixture, &(struct text){bytes, COUNT * length - 1, 1, 0}, fixture.scratch,
                  COUNT);
    close_fixture(&fixture);
}

static void test_count_source(const struct backend *backend)
{
    struct fixture suffixes = suffix_fixture(backend, 9);
    struct fixture strings = string_fixture(backend, 4, 9);
    struct array source = array_create(backend, sizeof(uint64_t));
    uint64_t count = 6;
    const uint64_t *device_count = array_put(&source, &count, sizeof count, 0);
    MUST(parprim_plan_set_count_source(suffixes.plans[0], device_count));
    MUST(parprim_plan_set_count_source(suffixes.plans[1], device_count));
    MUST(parprim_plan_set_count_source(strings.plans[0], device_count));
    run_suffix_array(&suffixes, "bananazzz", 9);
    array_expect(&suffixes.out, "starts_out", LIST(5, 3, 1, 0, 4, 2), sizeof(uint32_t), 6, NULL);

    count = 0;
    array_put(&source, &count, sizeof count, 0);
    expect_bwt(&suffixes, "ba", 2, (uint8_t[]){POISON, POISON}, 0);

    count = 2;
    array_put(&source, &count, sizeof count, 0);
    expect_strings(&strings, &(struct text){(char[]){"cba"}, 3, 1, 0}, LIST(0, 1, 2), 3,
                   LIST(1, 0, POISON * 0x01010101U));
    close_fixture(&suffixes);
    close_fixture(&strings);
}

static void test_refused_plans(const struct backend *backend)
{
    const size_t limit = INT32_MAX;
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_suffix_array(context, &plan, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_bwt(context, &plan, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_sort_strings(context, &plan, PARPRIM_U8, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_suffix_array(context, &plan, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_sort_strings(context, &plan, PARPRIM_U8, 1, PARPRIM_DESCENDING), "flags");
    REFUSED(parprim_plan_sort_strings(context, &plan, (parprim_type)13, 1, 0), "unit");
    UNSUPPORTED(parprim_plan_sort_strings(context, &plan, PARPRIM_I8, 1, 0), "unit");
    CHECK(plan == NULL);

    struct array index = array_create(backend, sizeof(uint32_t));
    MUST(parprim_plan_bwt(context, &plan, limit, PARPRIM_EXTERNAL_WORKSPACE));
    MUST(parprim_bwt(plan, NULL, array_put(&index, NULL, 4, 0), NULL, 0, backend->stream));
    array_expect(&index, "index_out", LIST(0), sizeof(uint32_t), 1, NULL);
    MUST(parprim_plan_destroy(plan));
}

static void test_refused_calls(const struct backend *backend)
{
    enum { COUNT = 100 };
    struct fixture suffixes = suffix_fixture(backend, COUNT);
    struct fixture strings = string_fixture(backend, COUNT, COUNT);
    parprim_plan *array = suffixes.plans[0];
    parprim_plan *bwt = suffixes.plans[1];
    parprim_plan *words = strings.plans[1];
    void *stream = backend->stream;
    struct array memory = array_create(backend, 3 * KIB);
    uint8_t *out = array_put(&memory, NULL, 3 * KIB, 0);
    uint8_t *in = out + KIB;
    uint8_t *other = out + 2 * KIB;

    REFUSED(parprim_suffix_array(bwt, out, in, COUNT, stream), "plan");
    REFUSED(parprim_suffix_array(array, out, in, COUNT + 1, stream), "count");
    REFUSED(parprim_suffix_array(array, out + 1, in, COUNT, stream), "aligned");
    REFUSED(parprim_suffix_array(array, out, NULL, COUNT, stream), "text");
    REFUSED(parprim_suffix_array(array, out, out + 4 * COUNT - 1, COUNT, stream), "overlaps");
    REFUSED(parprim_bwt(array, out, other, in, COUNT, stream), "plan");
    REFUSED(parprim_bwt(bwt, in, other, in, COUNT, stream), "overlaps");
    REFUSED(parprim_bwt(bwt, NULL, NULL, NULL, 0, stream), "index_out");
    REFUSED(parprim_sort_strings(bwt, out, in, other, 0, COUNT, 1, stream), "plan");
    REFUSED(parprim_sort_strings(words, out, in, other, 256, COUNT, 1, stream), "terminator");
    REFUSED(parprim_sort_strings(words, out, in, other, 0, COUNT, SIZE_MAX, stream), "text_count");
    REFUSED(parprim_sort_strings(words, out, in, other + 2, 0, COUNT, 1, stream), "aligned");
    REFUSED(parprim_sort_strings(words, out, in, NULL, 0, COUNT, 1, stream), "text");
    REFUSED(parprim_sort_strings(words, in + 4, in, other, 0, COUNT, 1, stream), "overlaps");
    REFUSED(parprim_sort_strings(words, out, in, out, 0, COUNT, 1, stream), "overlaps");
    MUST(parprim_suffix_array(array, NULL, NULL, 0, stream));
    MUST(parprim_sort_strings(words, NULL, NULL, NULL, 0, 0, COUNT, stream));
    array_expect_untouched(&memory, "the arrays", NULL);
    close_fixture(&suffixes);
    close_fixture(&strings);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"suffixes: examples", test_suffix_examples, ON_BOTH},
        {"suffixes: short texts", test_short_texts, ON_BOTH},
        {"suffixes: long texts", test_long_texts, ON_BOTH},
        {"suffixes: huge texts", test_huge_texts, ON_GPU | NOT_QUICK},
        {"strings: examples", test_string_examples, ON_BOTH},
        {"strings: random", test_random_strings, ON_BOTH},
        {"strings: long ties", test_long_ties, ON_BOTH},
        {"strings: long strings", test_long_strings, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"refused plans", test_refused_plans, ON_BOTH},
        {"refused calls", test_refused_calls, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
