/* Multisplit. Each key's bucket number goes to the scratch, by two operations with constants or by
 * the caller's function. */
#include "lib/cudpp/plan.h"

enum { SPLIT, FIRST_OPERATION, SECOND_OPERATION };
enum { KEY_BITS = 32 };

static bool is_custom(const struct plan *plan)
{
    return plan->config.bucket_mapper == CUDPP_CUSTOM_BUCKET_MAPPER;
}

static CUDPPResult build_multisplit(struct plan *plan)
{
    static const parprim_op operations[][2] = {
        [CUDPP_LSB_BUCKET_MAPPER] = {PARPRIM_AND, PARPRIM_REMAINDER},
        [CUDPP_MSB_BUCKET_MAPPER] = {PARPRIM_SHIFT_RIGHT, PARPRIM_REMAINDER},
        [CUDPP_DEFAULT_BUCKET_MAPPER] = {PARPRIM_REMAINDER, PARPRIM_DIVIDE},
    };
    const size_t value_bytes =
        plan->config.options & CUDPP_OPTION_KEY_VALUE_PAIRS ? VALUE_BYTES : 0;
    plan->scratch_bytes = plan->max_count * sizeof(uint32_t);
    for (int i = 0; i < 2 && !is_custom(plan); i++)
        CALL(parprim_plan_apply(plan->context, &plan->steps[FIRST_OPERATION + i], PARPRIM_U32,
                                operations[plan->config.bucket_mapper][i], plan->max_count,
                                PARPRIM_EXTERNAL_WORKSPACE));
    return result_of(parprim_plan_multisplit(plan->context, &plan->steps[SPLIT], PARPRIM_U32,
                                             value_bytes, plan->max_count, plan->max_rows,
                                             PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm multisplit_algorithm = {
    build_multisplit, .options = CUDPP_OPTION_KEY_VALUE_PAIRS, .rows = ROWS_ARE_BUCKETS};

static CUDPPResult enter(struct plan **plan, CUDPPHandle handle, size_t n, size_t buckets)
{
    TRY(plan_find(plan, handle, CUDPP_MULTISPLIT));
    REQUIRE(buckets > 0);
    return plan_fit(*plan, n, buckets);
}

static bool changes_nothing(size_t n, size_t buckets)
{
    return n == 0 || buckets == 1;
}

static CUDPPResult operate(const struct plan *plan, int step, const void *in, size_t constant,
                           size_t n)
{
    const uint32_t value = (uint32_t)constant;
    return result_of(
        parprim_apply(plan->steps[step], plan->memory.data, in, &value, n, LEGACY_STREAM));
}

static CUDPPResult number_by_bits(const struct plan *plan, const unsigned *keys, size_t n,
                                  size_t buckets)
{
    unsigned bits = 0;
    while ((size_t)1 << bits < buckets)
        bits++;
    const size_t patterns = (size_t)1 << bits;
    const bool is_low = plan->config.bucket_mapper == CUDPP_LSB_BUCKET_MAPPER;
    TRY(operate(plan, FIRST_OPERATION, keys, is_low ? patterns - 1 : KEY_BITS - bits, n));
    return patterns == buckets ? CUDPP_SUCCESS
                               : operate(plan, SECOND_OPERATION, plan->memory.data, buckets, n);
}

/* A divisor beyond 32 bits is above every key. parprim's remainder by 0 is the key, too. */
static CUDPPResult number_by_ranges(const struct plan *plan, const unsigned *keys, size_t n,
                                    size_t buckets)
{
    const size_t width = pp_divide_up(n, buckets);
    if (width > UINT32_MAX)
        return operate(plan, FIRST_OPERATION, keys, 1, n);
    TRY(operate(plan, FIRST_OPERATION, keys, n > UINT32_MAX ? 0 : n, n));
    return operate(plan, SECOND_OPERATION, plan->memory.data, width, n);
}

static CUDPPResult number_by_function(const struct plan *plan, const unsigned *keys, size_t n,
                                      BucketMappingFunc mapper)
{
    REQUIRE(keys && mapper && plan->device == PARPRIM_DEVICE_HOST);
    uint32_t *numbers = plan->memory.data;
    for (size_t i = 0; i < n; i++)
        numbers[i] = mapper(keys[i]);
    return CUDPP_SUCCESS;
}

static CUDPPResult split_by_numbers(const struct plan *plan, unsigned *keys, unsigned *values,
                                    size_t n, size_t buckets)
{
    return result_of(parprim_multisplit(plan->steps[SPLIT], keys, values, NULL, keys, values,
                                        plan->memory.data, n, buckets, LEGACY_STREAM));
}

CUDPPResult cudppMultiSplitCustomBucketMapper(CUDPPHandle plan, unsigned int *keys,
                                              unsigned int *values, size_t n, size_t buckets,
                                              BucketMappingFunc mapper)
{
    struct plan *split = NULL;
    TRY(enter(&split, plan, n, buckets));
    if (changes_nothing(n, buckets))
        return CUDPP_SUCCESS;
    if (is_custom(split))
        TRY(number_by_function(split, keys, n, mapper));
    else if (split->config.bucket_mapper == CUDPP_DEFAULT_BUCKET_MAPPER)
        TRY(number_by_ranges(split, keys, n, buckets));
    else
        TRY(number_by_bits(split, keys, n, buckets));
    return split_by_numbers(split, keys, values, n, buckets);
}

CUDPPResult cudppMultiSplit(CUDPPHandle plan, unsigned int *keys, unsigned int *values, size_t n,
                            size_t buckets)
{
    return cudppMultiSplitCustomBucketMapper(plan, keys, values, n, buckets, NULL);
}

CUDPPResult cudppMultiSplitGetNumbers(CUDPPHandle plan, unsigned int **h_numbers, size_t n,
                                      size_t buckets)
{
    struct plan *split = NULL;
    TRY(enter(&split, plan, n, buckets));
    REQUIRE(h_numbers);
    const bool needs_kernel =
        is_custom(split) && split->device != PARPRIM_DEVICE_HOST && !changes_nothing(n, buckets);
    *h_numbers = needs_kernel ? split->memory.data : NULL;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppMultiSplitByNumbers(CUDPPHandle plan, unsigned int *keys, unsigned int *values,
                                     size_t n, size_t buckets)
{
    struct plan *split = NULL;
    TRY(plan_find(&split, plan, CUDPP_MULTISPLIT));
    return split_by_numbers(split, keys, values, n, buckets);
}
