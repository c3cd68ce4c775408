/* The cases of tests/coding/coding, and what they share. */
#ifndef TESTS_CODING_CASES_H
#define TESTS_CODING_CASES_H

#include "tests/support/buffer.h"

/* Gives the plan a count source that holds `count`. */
void cap_count(const struct backend *backend, parprim_plan *plan, uint64_t count);

void test_front_example(const struct backend *backend);
void test_front_texts(const struct backend *backend);
void test_front_count_source(const struct backend *backend);
void test_huffman_example(const struct backend *backend);
void test_huffman_texts(const struct backend *backend);
void test_huffman_ties(const struct backend *backend);
void test_huffman_long_codes(const struct backend *backend);
void test_huffman_capacity(const struct backend *backend);
void test_huffman_count_source(const struct backend *backend);
void test_round_trip(const struct backend *backend);
void test_list_example(const struct backend *backend);
void test_list_shapes(const struct backend *backend);
void test_list_unlucky(const struct backend *backend);
void test_list_wrong_links(const struct backend *backend);
void test_list_one_wrong_link(const struct backend *backend);
void test_list_branches(const struct backend *backend);
void test_random_examples(const struct backend *backend);
void test_random_counts(const struct backend *backend);
void test_refused_plans(const struct backend *backend);
void test_refused_calls(const struct backend *backend);

#endif
