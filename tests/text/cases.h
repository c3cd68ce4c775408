/* The cases of tests/text/text. */
#ifndef TESTS_STRINGS_CASES_H
#define TESTS_STRINGS_CASES_H

#include "tests/text/trial.h"

void test_suffix_examples(const struct backend *backend);
void test_short_texts(const struct backend *backend);
void test_long_texts(const struct backend *backend);
void test_huge_texts(const struct backend *backend);

void test_stored_transforms(const struct backend *backend);
void test_all_short_transforms(const struct backend *backend);
void test_round_trips(const struct backend *backend);
void test_damaged_transforms(const struct backend *backend);
void test_inverse_count_source(const struct backend *backend);

void test_string_examples(const struct backend *backend);
void test_random_strings(const struct backend *backend);
void test_prefix_examples(const struct backend *backend);
void test_prefixes(const struct backend *backend);
void test_long_ties(const struct backend *backend);
void test_long_strings(const struct backend *backend);

void test_refused_plans(const struct backend *backend);
void test_refused_calls(const struct backend *backend);

#endif
