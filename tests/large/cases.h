/* The cases of tests/huge. */
#ifndef TESTS_LARGE_CASES_H
#define TESTS_LARGE_CASES_H

#include "tests/support/huge.h"

void test_scan_ones(const struct backend *backend);
void test_scan_past_32_bits(const struct backend *backend);

void test_sort_words(const struct backend *backend);
void test_sort_powers_of_two(const struct backend *backend);
void test_sort_range(const struct backend *backend);
void test_sort_skewed_pairs(const struct backend *backend);

void test_sort_bytes(const struct backend *backend);
void test_sort_16_bits(const struct backend *backend);
void test_argsort(const struct backend *backend);
void test_segments(const struct backend *backend);
void test_top_k(const struct backend *backend);
void test_multisplit(const struct backend *backend);

void test_merge(const struct backend *backend);
void test_search(const struct backend *backend);

void test_select(const struct backend *backend);
void test_long_run(const struct backend *backend);

void test_elementwise(const struct backend *backend);

void test_move_to_front(const struct backend *backend);
void test_huffman_weights(const struct backend *backend);
void test_huffman_offsets(const struct backend *backend);

#endif
