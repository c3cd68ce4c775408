/* String sorts. The starts are sorted first, so that equal strings end in order of offset.
 * CUDPP compares a terminator by its value; that of words is always 0. */
#include "lib/cudpp/plan.h"

enum { SORT_STARTS, SORT_BYTES, SORT_WORDS, GATHER_KEYS };

static CUDPPResult build_string_sort(struct plan *plan)
{
    const size_t n = plan->max_count;
    const unsigned flags = PARPRIM_EXTERNAL_WORKSPACE;
    parprim_context *context = plan->context;
    plan->scratch_bytes = n * sizeof(uint32_t);
    CALL(parprim_plan_sort(context, &plan->steps[SORT_STARTS], PARPRIM_U32, 0, n, flags));
    CALL(parprim_plan_sort_strings(context, &plan->steps[SORT_BYTES], PARPRIM_U8, n,
                                   flags | PARPRIM_TERMINATOR_BY_VALUE));
    CALL(parprim_plan_sort_strings(context, &plan->steps[SORT_WORDS], PARPRIM_U32, n, flags));
    return result_of(
        parprim_plan_gather(context, &plan->steps[GATHER_KEYS], sizeof(uint32_t), n, flags));
}

const struct algorithm string_sort_algorithm = {.build = build_string_sort};

static CUDPPResult sort(struct plan *plan, int step, unsigned *starts, const void *text,
                        unsigned terminator, size_t n, size_t text_count)
{
    void *ascending = plan->memory.data;
    CALL(parprim_sort(plan->steps[SORT_STARTS], ascending, NULL, starts, NULL, n, LEGACY_STREAM));
    return result_of(parprim_sort_strings(plan->steps[step], starts, ascending, text, terminator, n,
                                          text_count, LEGACY_STREAM));
}

CUDPPResult cudppStringSort(CUDPPHandle plan, unsigned char *text, unsigned int *starts,
                            unsigned char terminator, size_t n, size_t text_bytes)
{
    struct plan *strings = NULL;
    TRY(plan_enter(&strings, plan, CUDPP_SORT_STRING, n));
    return sort(strings, SORT_BYTES, starts, text, terminator, n, text_bytes);
}

CUDPPResult cudppStringSortAligned(CUDPPHandle plan, unsigned int *keys, unsigned int *starts,
                                   unsigned int *words, size_t n, size_t word_count)
{
    struct plan *strings = NULL;
    TRY(plan_enter(&strings, plan, CUDPP_SORT_STRING, n));
    REQUIRE(keys || n == 0);
    TRY(sort(strings, SORT_WORDS, starts, words, 0, n, word_count));
    return result_of(parprim_gather(strings->steps[GATHER_KEYS], keys, words, starts, n, word_count,
                                    LEGACY_STREAM));
}
