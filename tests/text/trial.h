/* Runs the calls of the text family, between guards and on a lent workspace. */
#ifndef TESTS_STRINGS_RIG_H
#define TESTS_STRINGS_RIG_H

#include "tests/support/buffer.h"
#include "tests/text/reference.h"

#define LIST(...) ((uint32_t[]){__VA_ARGS__})

/* Plans and arrays for many calls, with a lent workspace that is full of garbage at first. */
struct fixture {
    const struct backend *backend;
    parprim_plan *plans[2];
    struct array text, in, out, index;
    struct buffer workspace;
    uint32_t *expected, *scratch;
    size_t calls;
};

/* The plans share a workspace, of the size that the second asks for. */
struct fixture open_fixture(const struct backend *backend, parprim_plan *first,
                            parprim_plan *second, size_t count, size_t text_bytes);
/* The plans are for the suffix array and the transform. */
struct fixture suffix_fixture(const struct backend *backend, size_t count);
/* The plans sort strings of bytes and of words. */
struct fixture string_fixture(const struct backend *backend, size_t count, size_t text_bytes,
                              unsigned flags);
void close_fixture(struct fixture *fixture);

const uint32_t *run_suffix_array(struct fixture *fixture, const void *text, size_t count);
void expect_bwt(struct fixture *fixture, const void *text, size_t count, const void *expected,
                uint32_t index);
void expect_strings(struct fixture *fixture, const struct text *text, const uint32_t *starts,
                    size_t count, const uint32_t *expected);

enum pattern { RANDOM, TWO_BYTES, REPEATS, ZEROS, ONE_BYTE, FIBONACCI, PATTERNS };

/* Also labels the checks that follow. */
void fill_pattern(uint8_t *text, size_t count, enum pattern pattern);

#endif
