/* The program tests/text/text: its cases, and the count source of the sorts and the transform. */
#include "tests/text/cases.h"

static void test_count_source(const struct backend *backend)
{
    struct fixture suffixes = suffix_fixture(backend, 9);
    struct fixture strings = string_fixture(backend, 4, 9, 0);
    struct array source = array_create(backend, sizeof(uint64_t));
    uint64_t count = 6;
    const uint64_t *device_count = array_put(&source, &count, sizeof count, 0);
    MUST(parprim_plan_set_count_source(suffixes.plans[0], device_count));
    MUST(parprim_plan_set_count_source(suffixes.plans[1], device_count));
    MUST(parprim_plan_set_count_source(strings.plans[0], device_count));
    run_suffix_array(&suffixes, "bananazzz", 9);
    array_expect(&suffixes.out, "starts_out", LIST(5, 3, 1, 0, 4, 2), sizeof(uint32_t), 6, NULL);

    count = 0;
    array_put(&source, &count, sizeof count, 0);
    expect_bwt(&suffixes, "ba", 2, (uint8_t[]){POISON, POISON}, 0);

    count = 2;
    array_put(&source, &count, sizeof count, 0);
    expect_strings(&strings, &(struct text){(char[]){"cba"}, 3, 1, 0, false}, LIST(0, 1, 2), 3,
                   LIST(1, 0, POISON * 0x01010101U));
    close_fixture(&suffixes);
    close_fixture(&strings);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"suffixes: examples", test_suffix_examples, ON_BOTH},
        {"suffixes: short texts", test_short_texts, ON_BOTH},
        {"suffixes: long texts", test_long_texts, ON_BOTH},
        {"suffixes: huge texts", test_huge_texts, ON_GPU | NOT_QUICK},
        {"inverse: stored transforms", test_stored_transforms, ON_BOTH},
        {"inverse: every short input", test_all_short_transforms, ON_BOTH},
        {"inverse: round trips", test_round_trips, ON_BOTH},
        {"inverse: damaged transforms", test_damaged_transforms, ON_BOTH},
        {"inverse: count source", test_inverse_count_source, ON_BOTH},
        {"strings: examples", test_string_examples, ON_BOTH},
        {"strings: random", test_random_strings, ON_BOTH},
        {"strings: examples of prefixes", test_prefix_examples, ON_BOTH},
        {"strings: prefixes, for every kind of terminator", test_prefixes, ON_BOTH},
        {"strings: long ties", test_long_ties, ON_BOTH},
        {"strings: long strings", test_long_strings, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"refused plans", test_refused_plans, ON_BOTH},
        {"refused calls", test_refused_calls, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
