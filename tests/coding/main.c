/* Move-to-front, Huffman coding, list ranking and the random stream. */
#include "tests/coding/cases.h"

void cap_count(const struct backend *backend, parprim_plan *plan, uint64_t count)
{
    struct array source = array_create(backend, sizeof count);
    MUST(parprim_plan_set_count_source(plan, array_put(&source, &count, sizeof count, 0)));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"move-to-front: example", test_front_example, ON_BOTH},
        {"move-to-front: texts and counts", test_front_texts, ON_BOTH},
        {"move-to-front: count source", test_front_count_source, ON_BOTH},
        {"Huffman: example", test_huffman_example, ON_BOTH},
        {"Huffman: texts and counts", test_huffman_texts, ON_BOTH},
        {"Huffman: ties", test_huffman_ties, ON_BOTH},
        {"Huffman: long codes", test_huffman_long_codes, ON_BOTH},
        {"Huffman: short outputs", test_huffman_capacity, ON_BOTH},
        {"Huffman: count source", test_huffman_count_source, ON_BOTH},
        {"round trip through both coders", test_round_trip, ON_BOTH},
        {"list: example", test_list_example, ON_BOTH},
        {"list: shapes and counts", test_list_shapes, ON_BOTH},
        {"list: one long sublist", test_list_unlucky, ON_BOTH},
        {"list: wrong links", test_list_wrong_links, ON_BOTH},
        {"list: one wrong link, or the wrong head", test_list_one_wrong_link, ON_BOTH},
        {"list: two nodes with one successor", test_list_branches, ON_BOTH},
        {"random: known values", test_random_examples, ON_BOTH},
        {"random: counts, seeds and count source", test_random_counts, ON_BOTH},
        {"refused plans", test_refused_plans, ON_BOTH},
        {"refused calls", test_refused_calls, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
