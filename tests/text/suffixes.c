/* The results of the suffix array and the Burrows-Wheeler transform. */
#include "tests/text/trial.h"

TEST("examples", ON_BOTH)
{
    static const uint32_t banana[] = {5, 3, 1, 0, 4, 2};
    struct text_trial trial = suffix_trial(7);
    CHECK(memcmp(run_suffix_array(&trial, "banana", 6), banana, sizeof banana) == 0);
    expect_bwt(&trial, "banana", 6, "nnbaaa", 3);
    expect_bwt(&trial, "banana", 7, "annb\0aa", 4);
    expect_bwt(&trial, "bab", 3, "bab", 2);
}

TEST("short texts", ON_BOTH)
{
    static const size_t counts[] = {10, 257, 2,  26, 1,  3,  7,  8,   9,   16,  17,  25,
                                    31, 32,  33, 57, 58, 64, 65, 122, 255, 256, 1018};
    enum { MOST = 1018 };
    struct text_trial trial = suffix_trial(MOST);
    uint8_t text[MOST];
    uint8_t transform[MOST];
    for (size_t i = 0; i < scaled(LENGTH(counts), 3); i++) {
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
            const size_t count = counts[i];
            fill_pattern(text, count, pattern);
            reference_suffix_array(trial.expected, text, count);
            run_suffix_array(&trial, text, count);
            EXPECT_ITEMS(&trial.out, trial.expected, sizeof(uint32_t), count, NULL);
            const uint32_t index = reference_bwt(transform, text, trial.expected, count);
            expect_bwt(&trial, text, count, transform, index);
        }
    }
}

TEST("long texts", ON_BOTH)
{
    check_long_texts(sized(backend, 3 * MIB + 1, 128 * KIB - 1, 10001));
}
