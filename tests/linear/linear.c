/* The CSR product and the tridiagonal solver: the list of cases. */
#include "tests/linear/linear.h"

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"CSR: a worked example", test_csr_example, ON_BOTH},
        {"CSR: rows of one length", test_csr_row_lengths, ON_BOTH},
        {"CSR: empty, giant and power-law rows", test_csr_shapes, ON_BOTH},
        {"CSR: pinned checksums", test_csr_checksums, ON_BOTH},
        {"CSR: wrong offsets and columns", test_csr_wrong_indices, ON_BOTH},
        {"CSR: one wrong offset or column", test_csr_one_wrong_index, ON_BOTH},
        {"CSR: refusals", test_csr_refusals, ON_BOTH},
        {"CSR: past 2^32 entries", test_csr_huge, ON_GPU | NOT_QUICK},
        {"tridiagonal: a worked example", test_tridiagonal_example, ON_BOTH},
        {"tridiagonal: short systems", test_tridiagonal_short, ON_BOTH},
        {"tridiagonal: long systems", test_tridiagonal_long, ON_BOTH},
        {"tridiagonal: Poisson's equation", test_tridiagonal_poisson, ON_BOTH},
        {"tridiagonal: pinned checksums", test_tridiagonal_checksums, ON_BOTH},
        {"tridiagonal: a singular system spoils no other", test_tridiagonal_isolation, ON_BOTH},
        {"tridiagonal: small pivots", test_tridiagonal_small_pivots, ON_BOTH},
        {"tridiagonal: verdicts on random systems", test_tridiagonal_verdicts, ON_BOTH},
        {"tridiagonal: refusals", test_tridiagonal_refusals, ON_BOTH},
        {"tridiagonal: past 2^32 equations", test_tridiagonal_huge, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
