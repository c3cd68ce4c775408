/* An instance of CUDPP on the case's back end. */
#include "tests/cudpp/instance.h"

#include <limits.h>

CUDPPHandle library;

static CUDPPHandle plans[512];
static size_t plan_count;

void run_with_cudpp(void (*body)(void))
{
    case_backend()->stream = NULL;
    plan_count = 0;
    REQUIRE(setenv("PARPRIM_DEVICE", case_backend()->is_gpu ? "0" : "host", 1) == 0);
    OK(cudppCreate(&library));
    body();
    while (plan_count > 0)
        OK(cudppDestroyPlan(plans[--plan_count]));
    OK(cudppDestroy(library));
    run_deferred();
}

const struct type *type_of(CUDPPDatatype datatype)
{
    static const parprim_type ids[] = {CHAR_MIN < 0 ? PARPRIM_I8 : PARPRIM_U8,
                                       PARPRIM_U8,
                                       PARPRIM_I16,
                                       PARPRIM_U16,
                                       PARPRIM_I32,
                                       PARPRIM_U32,
                                       PARPRIM_F32,
                                       PARPRIM_F64,
                                       PARPRIM_I64,
                                       PARPRIM_U64};
    return &types[ids[datatype]];
}

CUDPPConfiguration configure(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options)
{
    const bool uses_op =
        algorithm == CUDPP_SCAN || algorithm == CUDPP_SEGMENTED_SCAN || algorithm == CUDPP_REDUCE;
    return (CUDPPConfiguration){algorithm, uses_op ? CUDPP_ADD : (CUDPPOperator)JUNK, datatype,
                                options, (CUDPPBucketMapper)JUNK};
}

CUDPPHandle plan_with(CUDPPConfiguration config, size_t n, size_t rows, size_t pitch)
{
    REQUIRE(plan_count < LENGTH(plans));
    OK(cudppPlan(library, &plans[plan_count], config, n, rows, pitch));
    return plans[plan_count++];
}

CUDPPHandle small_plan(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options)
{
    return plan_with(configure(algorithm, datatype, options), 2, 1, 0);
}

uint32_t *random_words(size_t count, uint64_t limit, uint64_t seed)
{
    uint32_t *words = case_alloc(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)random_below(&seed, limit);
    return words;
}

uint32_t *positions(size_t count)
{
    uint32_t *words = case_alloc(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)i;
    return words;
}
