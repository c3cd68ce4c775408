/* The results of the random stream. */
#include "tests/random/reference.h"
#include "tests/support/rig.h"

TEST("known values", ON_BOTH)
{
    static const struct {
        uint32_t seed, count, first[4], last;
    } examples[] = {
        {0, 4, {0x024CB1BC, 0xF0CA867E, 0xD12596C2, 0x35B2D7E4}, 0x35B2D7E4},
        {9999, 39, {0x1615C225, 0x3AA0DAD3, 0x3FE96B4B, 0x871B2CA8}, 0xB14A9644},
        {9999, 1000, {0xB19519ED, 0x1BD6BA6A, 0x77E114E8, 0x6075213C}, 0x5DB22800},
    };
    struct array out = {0};
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_random, KIB, 0);
    for (size_t i = 0; i < LENGTH(examples); i++) {
        const size_t count = examples[i].count;
        tap_label("count %zu", count);
        MUST(parprim_random(plan, array_put(&out, NULL, 4 * count, 0), examples[i].seed, count,
                            backend->stream));
        const uint32_t *words = FETCH(&out);
        for (size_t j = 0; j < 4; j++)
            CHECK_EQUAL(words[j], examples[i].first[j]);
        CHECK_EQUAL(words[count - 1], examples[i].last);
    }
}

TEST("counts, seeds and count source", ON_BOTH)
{
    const size_t most = scaled(500003, 10003);
    const size_t counts[] = {0, 1, 3, 4, 5, 504, 505, 508, 509, 512, 513, 4096, 4097, most};
    struct array out = {0};
    uint32_t *expected = case_alloc(4 * most);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_random, most, 0);
    for (size_t capped = 0; capped < 2; capped++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const uint32_t seed = (uint32_t)scramble(i);
            const size_t count = capped ? most : counts[i];
            tap_label("count %zu of %zu, seed %u", counts[i], count, seed);
            if (capped)
                set_count_source(plan, counts[i]);
            reference_random(expected, seed, counts[i]);
            MUST(parprim_random(plan, array_put(&out, NULL, 4 * count, (i + capped) % 2 * 4), seed,
                                count, backend->stream));
            EXPECT_ITEMS(&out, expected, 4, counts[i], NULL);
        }
}
