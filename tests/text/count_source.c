/* The count source of the sorts and the transform. */
#include "tests/text/trial.h"

TEST("of the sorts and the transform", ON_BOTH)
{
    struct text_trial suffixes = suffix_trial(9);
    struct text_trial strings = string_trial(4, 0);
    struct array source = {0};
    uint64_t count = 6;
    const uint64_t *device_count = array_put(&source, &count, sizeof count, 0);
    MUST(parprim_plan_set_count_source(suffixes.plans[0], device_count));
    MUST(parprim_plan_set_count_source(suffixes.plans[1], device_count));
    MUST(parprim_plan_set_count_source(strings.plans[0], device_count));
    run_suffix_array(&suffixes, "bananazzz", 9);
    EXPECT_ITEMS(&suffixes.out, LIST(5, 3, 1, 0, 4, 2), sizeof(uint32_t), 6, NULL);

    count = 0;
    array_put(&source, &count, sizeof count, 0);
    expect_bwt(&suffixes, "ba", 2, (uint8_t[]){POISON, POISON}, 0);

    count = 2;
    array_put(&source, &count, sizeof count, 0);
    expect_strings(&strings, &(struct text){(char[]){"cba"}, 3, 1, 0, false}, LIST(0, 1, 2), 3,
                   LIST(1, 0, POISON * 0x01010101U));
}
