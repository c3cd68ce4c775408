/* Radix and merge sorts, which are both parprim's sort. */
#include "lib/cudpp/plan.h"

enum { SORT, REVERSE_KEYS, REVERSE_VALUES };
enum { DIGIT_BITS = 4 };

static CUDPPResult build_sort(struct plan *plan)
{
    const struct sorting how = plan->sorting;
    const unsigned flags = how.flags | PARPRIM_EXTERNAL_WORKSPACE;
    if (plan->config.options & CUDPP_OPTION_BACKWARD && how.value_bytes) {
        CALL(parprim_plan_reverse(plan->context, &plan->steps[REVERSE_KEYS], plan->element.bytes,
                                  plan->max_count, PARPRIM_EXTERNAL_WORKSPACE));
        CALL(parprim_plan_reverse(plan->context, &plan->steps[REVERSE_VALUES], VALUE_BYTES,
                                  plan->max_count, PARPRIM_EXTERNAL_WORKSPACE));
    }
    if (how.key_bits)
        return result_of(parprim_plan_sort_bits(plan->context, &plan->steps[SORT],
                                                plan->element.type, how.value_bytes, 0,
                                                how.key_bits, plan->max_count, flags));
    return result_of(parprim_plan_sort(plan->context, &plan->steps[SORT], plan->element.type,
                                       how.value_bytes, plan->max_count, flags));
}

const struct algorithm radix_sort_algorithm = {
    build_sort, ANY_TYPE, .options = CUDPP_OPTION_KEYS_ONLY | CUDPP_OPTION_BACKWARD};

const struct algorithm merge_sort_algorithm = {
    build_sort, .types = 1 << CUDPP_INT | 1 << CUDPP_UINT | 1 << CUDPP_FLOAT};

/* `key_bits` is 0 for all. Another kind of sort replaces the steps, but keeps their memory. */
static CUDPPResult sort(struct plan *plan, void *keys, void *values, size_t n, unsigned key_bits,
                        bool backward)
{
    const bool has_values = values && !(plan->config.options & CUDPP_OPTION_KEYS_ONLY);
    const struct sorting how = {has_values ? VALUE_BYTES : 0, key_bits,
                                backward && !has_values ? PARPRIM_DESCENDING : 0};
    if (how.value_bytes != plan->sorting.value_bytes || how.key_bits != plan->sorting.key_bits ||
        how.flags != plan->sorting.flags)
        plan->is_built = false;
    plan->sorting = how;
    TRY(plan_fit(plan, n, 1));
    CALL(parprim_sort(plan->steps[SORT], keys, values, keys, values, n, LEGACY_STREAM));

    /* A descending sort would keep the values of equal keys in input order. */
    if (backward && has_values) {
        CALL(parprim_reverse(plan->steps[REVERSE_KEYS], keys, keys, n, LEGACY_STREAM));
        CALL(parprim_reverse(plan->steps[REVERSE_VALUES], values, values, n, LEGACY_STREAM));
    }
    return CUDPP_SUCCESS;
}

CUDPPResult cudppRadixSort(CUDPPHandle plan, void *keys, void *values, size_t n)
{
    struct plan *radix = NULL;
    TRY(plan_find(&radix, plan, CUDPP_SORT_RADIX));
    return sort(radix, keys, values, n, 0, radix->config.options & CUDPP_OPTION_BACKWARD);
}

CUDPPResult cudppRadixSortBits(CUDPPHandle plan, void *keys, void *values, int key_bits, size_t n)
{
    struct plan *radix = NULL;
    TRY(plan_find(&radix, plan, CUDPP_SORT_RADIX));
    REQUIRE(key_bits >= 0);
    const unsigned bits = (unsigned)pp_round_up((size_t)key_bits, DIGIT_BITS);
    const bool is_float = radix->element.type == PARPRIM_F32 || radix->element.type == PARPRIM_F64;
    const bool is_whole = is_float || bits >= CHAR_BIT * radix->element.bytes;
    return sort(radix, keys, values, n, is_whole ? 0 : bits, false);
}

CUDPPResult cudppMergeSort(CUDPPHandle plan, void *keys, void *values, size_t n)
{
    struct plan *merge = NULL;
    TRY(plan_find(&merge, plan, CUDPP_SORT_MERGE));
    return sort(merge, keys, values, n, 0, false);
}
