/* Sparse matrices. Each has a context of its own, which takes its arrays with it. */
#include "lib/cudpp/common.h"
#include "lib/cudpp/types.h"

struct matrix {
    CUDPPHandle handle;
    parprim_context *context;
    parprim_plan *multiply;
    void *entries, *offsets, *columns;
    size_t count, rows, width;
};

static void destroy(struct matrix *matrix)
{
    (void)parprim_plan_destroy(matrix->multiply);
    (void)parprim_context_destroy(matrix->context);
    free(matrix);
}

static CUDPPResult upload(parprim_context *context, void **array, const void *from, size_t bytes,
                          size_t spare_bytes)
{
    CALL(parprim_alloc(context, array, bytes + spare_bytes, PARPRIM_MEMORY_DEVICE));
    return result_of(parprim_copy(context, *array, from, bytes, LEGACY_STREAM));
}

static CUDPPResult build(struct matrix *matrix, struct element element, const void *entries,
                         const unsigned *row_starts, const unsigned *columns)
{
    const uint32_t end = (uint32_t)matrix->count;
    CALL(parprim_context_create(&matrix->context, PARPRIM_DEVICE_AUTO));
    parprim_context *context = matrix->context;
    CALL(parprim_plan_csr_multiply(context, &matrix->multiply, element.type, matrix->count,
                                   matrix->rows, PARPRIM_ACCUMULATE));
    TRY(upload(context, &matrix->entries, entries, matrix->count * element.bytes, 0));
    TRY(upload(context, &matrix->columns, columns, matrix->count * sizeof *columns, 0));
    TRY(upload(context, &matrix->offsets, row_starts, matrix->rows * sizeof end, sizeof end));
    CALL(parprim_copy(context, (uint32_t *)matrix->offsets + matrix->rows, &end, sizeof end,
                      LEGACY_STREAM));
    for (size_t i = 0; i < matrix->count; i++)
        matrix->width = pp_max(matrix->width, (size_t)columns[i] + 1);
    CALL(parprim_synchronize(context, LEGACY_STREAM));
    return handle_open(&matrix->handle, MATRIX) ? CUDPP_SUCCESS
                                                : CUDPP_ERROR_INSUFFICIENT_RESOURCES;
}

CUDPPResult cudppSparseMatrix(CUDPPHandle library, CUDPPHandle *h_matrix, CUDPPConfiguration config,
                              size_t non_zeros, size_t rows, const void *h_entries,
                              const unsigned int *h_row_starts, const unsigned int *h_columns)
{
    (void)library;
    REQUIRE(h_matrix);
    *h_matrix = CUDPP_INVALID_HANDLE;
    REQUIRE(config.algorithm == CUDPP_SPMVMULT && non_zeros > 0 && rows > 0);
    REQUIRE(element_of(config.datatype).bytes && h_entries && h_row_starts && h_columns);

    struct matrix *matrix = malloc(sizeof *matrix);
    if (!matrix)
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    *matrix = (struct matrix){.count = non_zeros, .rows = rows};
    const CUDPPResult result =
        build(matrix, element_of(config.datatype), h_entries, h_row_starts, h_columns);
    if (result == CUDPP_SUCCESS)
        *h_matrix = matrix->handle;
    else
        destroy(matrix);
    return result;
}

CUDPPResult cudppSparseMatrixVectorMultiply(CUDPPHandle matrix, void *y, const void *x)
{
    const struct matrix *a = handle_find(matrix, MATRIX);
    if (!a)
        return handle_find(matrix, PLAN) ? CUDPP_ERROR_INVALID_PLAN : CUDPP_ERROR_INVALID_HANDLE;
    return result_of(parprim_csr_multiply(a->multiply, y, a->entries, a->offsets, a->columns, x,
                                          a->count, a->rows, a->width, LEGACY_STREAM));
}

CUDPPResult cudppDestroySparseMatrix(CUDPPHandle matrix)
{
    struct matrix *closed = handle_close(matrix, MATRIX);
    if (!closed)
        return matrix == 0 ? CUDPP_SUCCESS : CUDPP_ERROR_INVALID_HANDLE;
    destroy(closed);
    return CUDPP_SUCCESS;
}
