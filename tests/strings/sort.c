/* The results of the string sort. */
#include "tests/strings/cases.h"
#include "tests/support/random.h"

static void check_strings(struct fixture *fixture, const struct text *text, const uint32_t *starts,
                          size_t count)
{
    tap_label("%zu strings in %zu units of %zu bytes, terminator %u", count, text->count,
              text->unit_bytes, text->terminator);
    reference_sort_strings(fixture->expected, starts, count, text);
    expect_strings(fixture, text, starts, count, fixture->expected);
}

void test_string_examples(const struct backend *backend)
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

void test_random_strings(const struct backend *backend)
{
    static const size_t counts[] = {1000, 2, 1, 3, 32, 33, 257, 4096, 10001};
    static const unsigned terminators[] = {0, '\n', 255};
    static const size_t mean_lengths[] = {4, 20, 200};
    enum { MOST = 10001 };
    struct fixture fixture = string_fixture(backend, MOST, MOST * sizeof(uint32_t));
    struct text text = {.units = case_alloc(MOST * sizeof(uint32_t))};
    for (size_t i = 0; i < scaled(LENGTH(counts), 2); i++) {
        for (size_t turn = 0; turn < 4 * LENGTH(terminators); turn++) {
            text.count = counts[i];
            text.unit_bytes = turn / 2 % 2 ? sizeof(uint32_t) : 1;
            text.terminator = terminators[turn / 4];
            check_random_strings(&fixture, text, counts[i], mean_lengths[turn % 3]);
        }
    }
    close_fixture(&fixture);
}

void test_long_ties(const struct backend *backend)
{
    const size_t count = sized(backend, MIB + 1, 150001, 12000);
    struct fixture fixture = string_fixture(backend, count, count);
    const struct text text = {case_alloc(count), count, 1, 0};
    check_random_strings(&fixture, text, count, 24);
    check_random_strings(&fixture, text, count, 6);
    close_fixture(&fixture);
}

/* They differ at most in their last bytes, and the last is cut short by the end of the text. */
void test_long_strings(const struct backend *backend)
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
