// C++ programs for each generation of CUDPP, in one file.
#include "tests/cudpp/callers.h"

extern "C" {
#include <cudpp/cudpp.h>
}
#include <cudpp_hash.h>

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace
{

const CUDPPConfiguration pairs = {CUDPP_SORT_RADIX, CUDPP_ADD, CUDPP_UINT,
                                  CUDPP_OPTION_KEY_VALUE_PAIRS};

// It leaks its plan, as such callers do.
int reduce_on_host()
{
    const CUDPPConfiguration config = {CUDPP_REDUCE, CUDPP_ADD, CUDPP_INT, 0};
    const int items[] = {3, 1, 4, 2};
    int sum = 0;
    CUDPPHandle library, plan;
    setenv("PARPRIM_DEVICE", "host", 1);
    const bool failed = cudppCreate(&library) || cudppPlan(library, &plan, config, 4, 1, 0) ||
                        cudppReduce(plan, &sum, items, 4) || cudppDestroy(library);
    return failed ? -1 : sum;
}

const int early_sum = reduce_on_host();

} // namespace

int sum_before_main()
{
    return early_sum;
}

bool sort_in_cxx_11(unsigned *keys, unsigned *values, int bits, size_t n)
{
    CUDPPHandle plan;
    return !cudppPlan(&plan, pairs, n, 1, 0) && !cudppSort(plan, keys, values, bits, n) &&
           !cudppDestroyPlan(plan);
}

bool sort_in_cxx_20(unsigned *keys, unsigned *values, size_t n)
{
    CUDPPHandle library, plan;
    return !cudppCreate(&library) && !cudppPlan(library, &plan, pairs, n, 1, 0) &&
           !cudppSort(plan, keys, values, n) && !cudppDestroyPlan(plan) && !cudppDestroy(library);
}

bool sort_in_cxx_23(unsigned *keys, unsigned *values, size_t n)
{
    CUDPPHandle library, plan;
    return !cudppCreate(&library) && !cudppPlan(library, &plan, pairs, n, 1, 0) &&
           cudppRadixSort(plan, keys, values, n) == CUDPPResult::CUDPP_SUCCESS &&
           !cudppDestroyPlan(plan) && !cudppDestroy(library);
}

bool multiply_in_cxx_11(int *y, const int *x)
{
    const CUDPPConfiguration config = {CUDPP_SPMVMULT, CUDPP_ADD, CUDPP_INT, 0};
    const int entry = 7;
    const unsigned zero = 0;
    CUDPPHandle matrix;
    return !cudppSparseMatrix(&matrix, config, 1, 1, &entry, &zero, &zero) &&
           !cudppSparseMatrixVectorMultiply(matrix, y, x) && !cudppDestroySparseMatrix(matrix);
}
