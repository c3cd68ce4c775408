/* What the text family refuses: the status, the message, and untouched outputs. */
#include "tests/text/trial.h"

TEST("refused plans", ON_BOTH)
{
    const size_t limit = INT32_MAX;
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_suffix_array(context, &plan, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_bwt(context, &plan, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_inverse_bwt(context, &plan, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_inverse_bwt(context, &plan, 1, PARPRIM_TERMINATOR_BY_VALUE), "flags");
    REFUSED(parprim_plan_sort_strings(context, &plan, PARPRIM_U8, limit + 1, 0), "2147483647");
    REFUSED(parprim_plan_suffix_array(context, &plan, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_sort_strings(context, &plan, PARPRIM_U8, 1, PARPRIM_DESCENDING), "flags");
    REFUSED(parprim_plan_sort_strings(context, &plan, (parprim_type)13, 1, 0), "unit");
    UNSUPPORTED(parprim_plan_sort_strings(context, &plan, PARPRIM_I8, 1, 0), "unit");
    CHECK(plan == NULL);

    struct array index = {0};
    PLAN(&plan, parprim_plan_bwt, limit, PARPRIM_EXTERNAL_WORKSPACE);
    MUST(parprim_bwt(plan, NULL, array_put(&index, NULL, 4, 0), NULL, 0, backend->stream));
    EXPECT_ITEMS(&index, LIST(0), sizeof(uint32_t), 1, NULL);
}

TEST("refused calls", ON_BOTH)
{
    enum { COUNT = 100 };
    struct text_trial suffixes = suffix_trial(COUNT);
    struct text_trial strings = string_trial(COUNT, 0);
    parprim_plan *array = suffixes.plans[0];
    parprim_plan *bwt = suffixes.plans[1];
    parprim_plan *words = strings.plans[1];
    void *stream = backend->stream;
    struct array memory = {0};
    uint8_t *out = array_put(&memory, NULL, 3 * KIB, 0);
    uint8_t *in = out + KIB;
    uint8_t *other = out + 2 * KIB;
    const uint32_t *index = (const void *)other;
    parprim_plan *inverse = NULL;
    PLAN(&inverse, parprim_plan_inverse_bwt, COUNT, 0);

    REFUSED(parprim_suffix_array(bwt, out, in, COUNT, stream), "plan");
    REFUSED(parprim_suffix_array(array, out, in, COUNT + 1, stream), "count");
    REFUSED(parprim_suffix_array(array, out + 1, in, COUNT, stream), "aligned");
    REFUSED(parprim_suffix_array(array, out, NULL, COUNT, stream), "text");
    REFUSED(parprim_suffix_array(array, out, out + 4 * COUNT - 1, COUNT, stream), "overlaps");
    REFUSED(parprim_bwt(array, out, other, in, COUNT, stream), "plan");
    REFUSED(parprim_bwt(bwt, in, other, in, COUNT, stream), "overlaps");
    REFUSED(parprim_bwt(bwt, NULL, NULL, NULL, 0, stream), "index_out");
    REFUSED(parprim_inverse_bwt(bwt, out, in, index, COUNT, stream), "plan");
    REFUSED(parprim_inverse_bwt(inverse, out, in, index, COUNT + 1, stream), "count");
    REFUSED(parprim_inverse_bwt(inverse, out, in, NULL, COUNT, stream), "index");
    REFUSED(parprim_inverse_bwt(inverse, in, in, index, COUNT, stream), "overlaps");
    REFUSED(parprim_inverse_bwt(inverse, other, in, index, COUNT, stream), "overlaps");
    REFUSED(parprim_sort_strings(bwt, out, in, other, 0, COUNT, 1, stream), "plan");
    REFUSED(parprim_sort_strings(words, out, in, other, 256, COUNT, 1, stream), "terminator");
    REFUSED(parprim_sort_strings(words, out, in, other, 0, COUNT, SIZE_MAX, stream), "text_count");
    REFUSED(parprim_sort_strings(words, out, in, other + 2, 0, COUNT, 1, stream), "aligned");
    REFUSED(parprim_sort_strings(words, out, in, NULL, 0, COUNT, 1, stream), "text");
    REFUSED(parprim_sort_strings(words, in + 4, in, other, 0, COUNT, 1, stream), "overlaps");
    REFUSED(parprim_sort_strings(words, out, in, out, 0, COUNT, 1, stream), "overlaps");
    MUST(parprim_suffix_array(array, NULL, NULL, 0, stream));
    MUST(parprim_sort_strings(words, NULL, NULL, NULL, 0, 0, COUNT, stream));
    EXPECT_UNTOUCHED(&memory, NULL);
}
