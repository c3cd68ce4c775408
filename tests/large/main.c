/* The program tests/huge: sizes that overflow 32-bit counts and offsets. */
#include "tests/large/cases.h"

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"scan 2^30 + 1 ones", test_scan_ones, ON_GPU | NOT_QUICK},
        {"scan past 2^32 items", test_scan_past_32_bits, ON_GPU | NOT_QUICK},
        {"sort 2^32 + 42 bytes", test_sort_bytes, ON_GPU | NOT_QUICK},
        {"sort 2^32 + 42 keys of 16 bits", test_sort_16_bits, ON_GPU | NOT_QUICK},
        {"sort 2^28 words", test_sort_words, ON_GPU | NOT_QUICK},
        {"sort round the powers of two up to 2^26", test_sort_powers_of_two, ON_GPU | NOT_QUICK},
        {"sort a bit range of 2^25 keys", test_sort_range, ON_GPU | NOT_QUICK},
        {"sort 2^25 skewed pairs", test_sort_skewed_pairs, ON_GPU | NOT_QUICK},
        {"argsort, gather and scatter past 2^32 items", test_argsort, ON_GPU | NOT_QUICK},
        {"segments past 2^32 items", test_segments, ON_GPU | NOT_QUICK},
        {"top-k past 2^32 items", test_top_k, ON_GPU | NOT_QUICK},
        {"multisplit past 2^32 items", test_multisplit, ON_GPU | NOT_QUICK},
        {"merge past 2^32 items", test_merge, ON_GPU | NOT_QUICK},
        {"search past 2^32 keys and queries", test_search, ON_GPU | NOT_QUICK},
        {"select past 2^32 items", test_select, ON_GPU | NOT_QUICK},
        {"select the head of a run of 2^32 + 42 items", test_long_run, ON_GPU | NOT_QUICK},
        {"element-wise calls and a histogram past 2^32 items", test_elementwise,
         ON_GPU | NOT_QUICK},
        {"move-to-front past 2^32 bytes", test_move_to_front, ON_GPU | NOT_QUICK},
        {"Huffman coding of a value that occurs 2^32 times", test_huffman_weights,
         ON_GPU | NOT_QUICK},
        {"Huffman coding into more than 2^32 words", test_huffman_offsets, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
