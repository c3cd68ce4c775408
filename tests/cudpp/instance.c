/* Calling CUDPP on the suite's back ends. */
#include "tests/cudpp/instance.h"

#include <limits.h>

CUDPPHandle library;

static const struct backend *current;
static CUDPPHandle plans[512];
static size_t plan_count;
static char *spare; /* allocating on a GPU is slow, so arrays are cut from larger blocks */
static size_t spare_bytes;

void run_with_cudpp(const struct backend *backend, void (*body)(void))
{
    current = backend;
    plan_count = spare_bytes = 0;
    REQUIRE(setenv("PARPRIM_DEVICE", backend->is_gpu ? "0" : "host", 1) == 0);
    OK(cudppCreate(&library));
    body();
    while (plan_count > 0)
        OK(cudppDestroyPlan(plans[--plan_count]));
    OK(cudppDestroy(library));
}

bool on_gpu(void)
{
    return current->is_gpu;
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

void put_into(void *array, const void *contents, size_t bytes)
{
    MUST(parprim_copy(current->context, array, contents, bytes, NULL));
    MUST(parprim_synchronize(current->context, NULL));
}

/* The arrays are neighbours, with only the alignment of the widest element. */
void *put(const void *contents, size_t bytes)
{
    const size_t taken = bytes / 8 * 8 + 8;
    if (taken > spare_bytes) {
        void *block = NULL;
        spare_bytes = taken + MIB;
        MUST(parprim_alloc(current->context, &block, spare_bytes, PARPRIM_MEMORY_DEVICE));
        spare = block;
    }
    void *array = spare;
    spare += taken;
    spare_bytes -= taken;
    put_into(array, contents ? contents : memset(case_alloc(bytes), BLANK & 0xff, bytes), bytes);
    return array;
}

void *get(const void *array, size_t bytes)
{
    void *contents = case_alloc(bytes);
    put_into(contents, array, bytes);
    return contents;
}

bool holds(const void *array, const void *expected, size_t bytes)
{
    return memcmp(get(array, bytes), expected, bytes) == 0;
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
