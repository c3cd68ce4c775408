/* Sparse matrices and tridiagonal systems. */
#include "tests/cudpp/instance.h"

#include <math.h>

/* A third of the rows are empty, the first and last among them. */
static void check_random_matrix(void)
{
    const size_t rows = scaled(5003, 101), width = 77, most = 2 * rows;
    const uint32_t *lengths = random_words(rows, 3, 1), *columns = random_words(most, width, 2);
    const uint32_t *entries = random_words(most, UINT32_MAX, 3), *x = random_words(width, 999, 4);
    uint32_t *starts = case_alloc(4 * rows), *expected = random_words(rows, 999, 5), count = 0;
    void *y = device_put(expected, 4 * rows);
    for (size_t row = 1; row < rows; row++) {
        starts[row] = count;
        for (uint32_t i = 0; i < lengths[row] && row < rows - 1; i++, count++)
            expected[row] += entries[count] * x[columns[count]];
    }
    CUDPPHandle matrix = 0;
    OK(cudppSparseMatrix(library, &matrix, configure(CUDPP_SPMVMULT, CUDPP_UINT, 0), count, rows,
                         entries, starts, columns));
    OK(cudppSparseMatrixVectorMultiply(matrix, y, device_put(x, 4 * width)));
    CHECK(device_holds(y, expected, 4 * rows));
    OK(cudppDestroySparseMatrix(matrix));
}

static void check_refused(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, size_t count,
                          size_t rows)
{
    const unsigned zero = 0;
    CUDPPHandle matrix = 0;
    ILLEGAL(cudppSparseMatrix(library, &matrix, configure(algorithm, datatype, 0), count, rows,
                              &zero, &zero, &zero));
    CHECK_EQUAL(matrix, CUDPP_INVALID_HANDLE);
}

CUDPP_TEST("sparse matrices", ON_BOTH)
{
    float entries[] = {1, 2, 3};
    const unsigned starts[] = {0, 2}, columns[] = {0, 2, 1};
    CUDPPHandle matrix = 0;
    void *y = PUT(float, 5, 5);
    OK(cudppSparseMatrix(library, &matrix, configure(CUDPP_SPMVMULT, CUDPP_FLOAT, 0), 3, 2, entries,
                         starts, columns));
    memset(entries, 0, sizeof entries);
    OK(cudppSparseMatrixVectorMultiply(matrix, y, PUT(float, 1, 10, 100)));
    EXPECT_AT(y, float, 206, 35);
    OK(cudppDestroySparseMatrix(matrix));

    check_random_matrix();
    check_refused(CUDPP_SCAN, CUDPP_INT, 1, 1);
    check_refused(CUDPP_SPMVMULT, CUDPP_INT, 0, 1);
    check_refused(CUDPP_SPMVMULT, CUDPP_INT, 1, 0);
    check_refused(CUDPP_SPMVMULT, CUDPP_SHORT, 1, 1);
    check_refused(CUDPP_SPMVMULT, CUDPP_DATATYPE_INVALID, 1, 1);
}

/* From a known solution, with NaNs in the two coefficients that lie outside each system. */
static void check_systems(CUDPPHandle plan, int size, int systems)
{
    const size_t n = (size_t)size * systems, bytes = n * sizeof(double);
    const uint32_t *solution = random_words(n, 100, size);
    double *a = case_alloc(bytes), *b = case_alloc(bytes), *c = case_alloc(bytes);
    double *d = case_alloc(bytes), *x = device_put(NULL, bytes);
    for (size_t i = 0; i < n; i++) {
        const bool is_first = i % size == 0, is_last = (i + 1) % size == 0;
        a[i] = is_first ? NAN : -1;
        b[i] = 5 + (double)(i % 3);
        c[i] = is_last ? NAN : 2;
        d[i] = (is_first ? 0 : a[i] * solution[i - 1]) + b[i] * solution[i] +
               (is_last ? 0 : c[i] * solution[i + 1]);
    }
    void *right = device_put(d, bytes);
    OK(cudppTridiagonal(plan, device_put(a, bytes), device_put(b, bytes), device_put(c, bytes),
                        right, x, size, systems));
    const double *found = device_get(x, bytes);
    for (size_t i = 0; i < n; i++)
        REQUIRE(fabs(found[i] - solution[i]) < 1e-10);
    CHECK(device_holds(right, d, bytes));
}

CUDPP_TEST("tridiagonal systems", ON_BOTH)
{
    CUDPPHandle plan = plan_with(configure(CUDPP_TRIDIAGONAL, CUDPP_FLOAT, BACKWARD), 0, 0, 0);
    void *x = device_put(NULL, 12);
    OK(cudppTridiagonal(plan, PUT(float, 0, 1, 1), PUT(float, 2, 2, 2), PUT(float, 1, 1, 0),
                        PUT(float, 4, 8, 8), x, 3, 1));
    const float *found = device_get(x, 12);
    for (int i = 0; i < 3; i++)
        CHECK(fabsf(found[i] - (float)(i + 1)) < 1e-5F);
    ILLEGAL(cudppTridiagonal(plan, x, x, x, x, x, -1, 1));

    plan = plan_with(configure(CUDPP_TRIDIAGONAL, CUDPP_DOUBLE, 0), 0, 0, 0);
    check_systems(plan, 1, 3);
    check_systems(plan, 2, (int)scaled(66000, 50));
    check_systems(plan, (int)scaled(50021, 1025), 2);
    check_systems(plan, 600, 3);
}
