/* Runs the calls of the text family, between guards and on a lent workspace. */
#ifndef TESTS_TEXT_TRIAL_H
#define TESTS_TEXT_TRIAL_H

#include "tests/support/rig.h"
#include "tests/text/reference.h"

#define LIST(...) ((uint32_t[]){__VA_ARGS__})

/* Plans and arrays for many calls, with a lent workspace that is full of garbage at first. */
struct text_trial {
    parprim_plan *plans[2];
    struct array text, in, out, index;
    uint32_t *expected, *scratch;
    size_t calls;
};

/* The plans share a workspace, of the size that the second asks for. */
struct text_trial text_trial(parprim_plan *first, parprim_plan *second, size_t count);
/* The plans are for the suffix array and the transform. */
struct text_trial suffix_trial(size_t count);
/* The plans sort strings of bytes and of words. */
struct text_trial string_trial(size_t count, unsigned flags);

const uint32_t *run_suffix_array(struct text_trial *trial, const void *text, size_t count);
void expect_bwt(struct text_trial *trial, const void *text, size_t count, const void *expected,
                uint32_t index);
void expect_strings(struct text_trial *trial, const struct text *text, const uint32_t *starts,
                    size_t count, const uint32_t *expected);

/* Suffix arrays of each pattern, checked in linear time, and one transform. */
void check_long_texts(size_t count);

enum pattern { RANDOM, TWO_BYTES, REPEATS, ZEROS, ONE_BYTE, FIBONACCI, PATTERNS };

/* Also labels the checks that follow. */
void fill_pattern(uint8_t *text, size_t count, enum pattern pattern);

#endif
