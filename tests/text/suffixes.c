/* The results of the suffix array and the Burrows-Wheeler transform. */
#include "tests/text/cases.h"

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

void test_suffix_examples(const struct backend *backend)
{
    static const uint32_t banana[] = {5, 3, 1, 0, 4, 2};
    struct fixture fixture = suffix_fixture(backend, 7);
    CHECK(memcmp(run_suffix_array(&fixture, "banana", 6), banana, sizeof banana) == 0);
    expect_bwt(&fixture, "banana", 6, "nnbaaa", 3);
    expect_bwt(&fixture, "banana", 7, "annb\0aa", 4);
    expect_bwt(&fixture, "bab", 3, "bab", 2);
    close_fixture(&fixture);
}

void test_short_texts(const struct backend *backend)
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

void test_long_texts(const struct backend *backend)
{
    check_long_texts(backend, sized(backend, 3 * MIB + 1, 128 * KIB - 1, 10001));
}

/* The GPU's sort takes other routes from this count on. */
void test_huge_texts(const struct backend *backend)
{
    check_long_texts(backend, 32 * MIB + 1);
}
