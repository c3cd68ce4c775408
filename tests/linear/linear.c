/* The CSR product and the tridiagonal solver: the list of cases, and their helpers. */
#include "tests/linear/linear.h"

uint64_t checksum(const struct type *type, const void *items, size_t count)
{
    uint64_t sum = count;
    for (size_t i = 0; i < count; i++)
        sum = scramble(sum + get_item(items, type->bytes, i));
    return sum;
}

void lend_garbage(parprim_plan *plan, const struct array *room, struct array *workspace,
                  uint64_t seed)
{
    *workspace = *room;
    MUST(parprim_plan_workspace_bytes(plan, &workspace->capacity));
    REQUIRE(workspace->capacity <= room->capacity);
    void *garbage = array_put_garbage(workspace, 16, seed);
    MUST(parprim_plan_set_workspace(plan, garbage, workspace->capacity));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"CSR: a worked example", test_csr_example, ON_BOTH},
        {"CSR: rows of one length", test_csr_row_lengths, ON_BOTH},
        {"CSR: empty, giant and power-law rows", test_csr_shapes, ON_BOTH},
        {"CSR: pinned checksums", test_csr_checksums, ON_BOTH},
        {"CSR: wrong offsets and columns", test_csr_wrong_indices, ON_BOTH},
        {"CSR: refusals", test_csr_refusals, ON_BOTH},
        {"CSR: past 2^32 entries", test_csr_huge, ON_GPU | NOT_QUICK},
        {"tridiagonal: a worked example", test_tridiagonal_example, ON_BOTH},
        {"tridiagonal: short systems", test_tridiagonal_short, ON_BOTH},
        {"tridiagonal: long systems", test_tridiagonal_long, ON_BOTH},
        {"tridiagonal: Poisson's equation", test_tridiagonal_poisson, ON_BOTH},
        {"tridiagonal: pinned checksums", test_tridiagonal_checksums, ON_BOTH},
        {"tridiagonal: a singular system spoils no other", test_tridiagonal_isolation, ON_BOTH},
        {"tridiagonal: refusals", test_tridiagonal_refusals, ON_BOTH},
        {"tridiagonal: past 2^32 equations", test_tridiagonal_huge, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
