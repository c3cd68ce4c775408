/* What linear algebra refuses: the status, the message, and untouched outputs. */
#include "tests/linear/linear.h"

enum { COUNT = 100, ROWS = 10 };

static void refuse_csr_plans(parprim_context *context)
{
    parprim_plan *plan = NULL;
    UNSUPPORTED(parprim_plan_csr_multiply(context, &plan, PARPRIM_F16, 1, 1, 0), "type");
    UNSUPPORTED(parprim_plan_csr_multiply(context, &plan, PARPRIM_U128, 1, 1, 0), "type");
    REFUSED(parprim_plan_csr_multiply(context, &plan, (parprim_type)13, 1, 1, 0), "type");
    REFUSED(parprim_plan_csr_multiply(context, &plan, PARPRIM_F32, 1, 1, PARPRIM_BACKWARD),
            "flags");
    REFUSED(parprim_plan_csr_multiply(context, &plan, PARPRIM_F32, 1, SIZE_MAX, 0), "max_rows");
    REFUSED(parprim_plan_csr_multiply(context, &plan, PARPRIM_F32, (size_t)1 << 32, 1, 0),
            "PARPRIM_INDEX_64");
    CHECK(plan == NULL);
}

TEST("CSR: refusals", ON_BOTH)
{
    void *stream = backend->stream;
    struct array array = {0};
    char *y = array_put(&array, NULL, 2 * KIB, 0);
    char *in = y + KIB;
    parprim_plan *plan = NULL;
    refuse_csr_plans(backend->context);

    PLAN(&plan, parprim_plan_csr_multiply, PARPRIM_F32, COUNT, ROWS, 0);
    REFUSED(parprim_csr_multiply(NULL, y, in, in, in, in, COUNT, ROWS, 1, stream), "plan");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in, in, COUNT + 1, ROWS, 1, stream), "count");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in, in, COUNT, ROWS + 1, 1, stream), "rows");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in, in, 1, 1, SIZE_MAX, stream), "x_count");
    REFUSED(parprim_csr_multiply(plan, NULL, in, in, in, in, 0, 1, 1, stream), "y is");
    REFUSED(parprim_csr_multiply(plan, y, NULL, in, in, in, 1, 1, 1, stream), "entries");
    REFUSED(parprim_csr_multiply(plan, y, in, NULL, in, in, 0, 1, 1, stream), "offsets");
    REFUSED(parprim_csr_multiply(plan, y, in, in, NULL, in, 1, 1, 1, stream), "columns");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in, NULL, 1, 1, 1, stream), "x is");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in + 2, in, 1, 1, 1, stream), "aligned");
    REFUSED(parprim_csr_multiply(plan, y, in, in, in, y, 1, 1, 1, stream), "overlaps");
    REFUSED(parprim_csr_multiply(plan, y + 4, in, y, in, in, 1, 1, 1, stream), "overlaps");
    REFUSED(parprim_tridiagonal(plan, y, in, in, in, in, 1, 1, stream), "plan");
    REFUSED(parprim_plan_set_count_source(plan, (const uint64_t *)in), "count source");
    MUST(parprim_csr_multiply(plan, NULL, NULL, NULL, NULL, NULL, 0, 0, 0, stream));

    PLAN(&plan, parprim_plan_csr_multiply, PARPRIM_F32, COUNT, ROWS, PARPRIM_EXTERNAL_WORKSPACE);
    REFUSED(parprim_csr_multiply(plan, y, NULL, in, NULL, NULL, 0, ROWS, 0, stream), "workspace");
    drop_plan(&plan);
    EXPECT_UNTOUCHED(&array, NULL);
}

static void refuse_tridiagonal_plans(parprim_context *context)
{
    const size_t many = (size_t)1 << 32;
    parprim_plan *plan = NULL;
    UNSUPPORTED(parprim_plan_tridiagonal(context, &plan, PARPRIM_I32, 1, 1, 0), "type");
    UNSUPPORTED(parprim_plan_tridiagonal(context, &plan, PARPRIM_F16, 1, 1, 0), "type");
    REFUSED(parprim_plan_tridiagonal(context, &plan, (parprim_type)13, 1, 1, 0), "type");
    REFUSED(parprim_plan_tridiagonal(context, &plan, PARPRIM_F32, 1, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_tridiagonal(context, &plan, PARPRIM_F32, SIZE_MAX, 0, 0), "max_length");
    REFUSED(parprim_plan_tridiagonal(context, &plan, PARPRIM_F32, many, many, 0), "max_systems");
    CHECK(plan == NULL);
}

TEST("tridiagonal: refusals", ON_BOTH)
{
    void *stream = backend->stream;
    struct array array = {0};
    char *x = array_put(&array, NULL, 32 * KIB, 0);
    char *in = x + 16 * KIB;
    parprim_plan *plan = NULL;
    refuse_tridiagonal_plans(backend->context);

    PLAN(&plan, parprim_plan_tridiagonal, PARPRIM_F64, COUNT, ROWS, 0);
    REFUSED(parprim_tridiagonal(NULL, x, in, in, in, in, 1, 1, stream), "plan");
    REFUSED(parprim_tridiagonal(plan, x, in, in, in, in, COUNT + 1, 1, stream), "length");
    REFUSED(parprim_tridiagonal(plan, x, in, in, in, in, 1, ROWS + 1, stream), "systems");
    REFUSED(parprim_tridiagonal(plan, NULL, in, in, in, in, 1, 1, stream), "x is");
    REFUSED(parprim_tridiagonal(plan, x, NULL, in, in, in, 1, 1, stream), "below");
    REFUSED(parprim_tridiagonal(plan, x, in, NULL, in, in, 1, 1, stream), "diagonal");
    REFUSED(parprim_tridiagonal(plan, x, in, in, NULL, in, 1, 1, stream), "above");
    REFUSED(parprim_tridiagonal(plan, x, in, in, in, NULL, 1, 1, stream), "right");
    REFUSED(parprim_tridiagonal(plan, x + 4, in, in, in, in, 1, 1, stream), "aligned");
    REFUSED(parprim_tridiagonal(plan, x, in, x, in, in, 1, 1, stream), "overlaps");
    REFUSED(parprim_tridiagonal(plan, x, in, in, in, x + 8, 1, 2, stream), "overlaps");
    REFUSED(parprim_csr_multiply(plan, x, in, in, in, in, 1, 1, 1, stream), "plan");
    REFUSED(parprim_plan_set_count_source(plan, (const uint64_t *)in), "count source");
    MUST(parprim_tridiagonal(plan, NULL, NULL, NULL, NULL, NULL, 0, ROWS, stream));
    MUST(parprim_tridiagonal(plan, NULL, NULL, NULL, NULL, NULL, COUNT, 0, stream));

    PLAN(&plan, parprim_plan_tridiagonal, PARPRIM_F32, 4 * KIB, 1, PARPRIM_EXTERNAL_WORKSPACE);
    REFUSED(parprim_tridiagonal(plan, x, in, in, in, in, 4 * KIB, 1, stream), "workspace");
    drop_plan(&plan);
    EXPECT_UNTOUCHED(&array, NULL);
}
