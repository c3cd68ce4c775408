/* A C program for CUDPP 1.1. */
#define CUDPP_SOURCE_VERSION 11

#include "tests/cudpp/callers.h"

#include <cudpp/cudpp.h>

bool sort_in_c_11(unsigned *keys, unsigned *values, int bits, size_t n)
{
    CUDPPHandle plan = 0;
    return !cudppPlan(&plan, (CUDPPConfiguration){CUDPP_SORT_RADIX, .datatype = CUDPP_UINT}, n, 1,
                      0) &&
           !cudppSort(plan, keys, values, bits, n) && !cudppDestroyPlan(plan);
}

bool multiply_in_c_11(int *y, const int *x)
{
    const CUDPPConfiguration config = {CUDPP_SPMVMULT, .datatype = CUDPP_INT};
    const int entry = 7;
    const unsigned zero = 0;
    CUDPPHandle matrix = 0;
    return !cudppSparseMatrix(&matrix, config, 1, 1, &entry, &zero, &zero) &&
           !cudppSparseMatrixVectorMultiply(matrix, y, x) && !cudppDestroySparseMatrix(matrix);
}
