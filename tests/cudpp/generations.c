/* The calls of each generation, and from a static initialiser. */
#include "tests/cudpp/callers.h"
#include "tests/cudpp/instance.h"

static void check_11(bool (*sort)(unsigned *, unsigned *, int, size_t),
                     bool (*multiply)(int *, const int *))
{
    unsigned *keys = PUT(unsigned, 0x102, 0x81, 0x2, 0x200), *values = PUT(unsigned, 0, 1, 2, 3);
    CHECK(sort(keys, values, 5, 4)); /* by 8 bits */
    EXPECT_AT(keys, unsigned, 0x200, 0x102, 0x2, 0x81);
    EXPECT_AT(values, unsigned, 3, 0, 2, 1);
    CHECK(sort(keys, values, 32, 4));
    EXPECT_AT(values, unsigned, 2, 1, 0, 3);
    int *y = PUT(int, 1);
    CHECK(multiply(y, PUT(int, -3)));
    EXPECT_AT(y, int, -20);
}

static void check_2x(bool (*sort)(unsigned *, unsigned *, size_t))
{
    unsigned *values = PUT(unsigned, 0, 1, 2, 3);
    CHECK(sort(PUT(unsigned, 2, 1, 2, 0), values, 4));
    EXPECT_AT(values, unsigned, 3, 1, 0, 2);
}

CUDPP_TEST("callers of 1.1, 2.0 and 2.3 in C and C++", ON_BOTH)
{
    check_11(sort_in_c_11, multiply_in_c_11);
    check_11(sort_in_cxx_11, multiply_in_cxx_11);
    check_2x(sort_in_cxx_20);
    check_2x(sort_in_cxx_23);
    CHECK_EQUAL(sum_before_main(), 10);

    float *keys = PUT(float, 2.5F, -1, 1);
    OK(cudppRadixSortBits(small_plan(CUDPP_SORT_RADIX, CUDPP_FLOAT, BACKWARD), keys, NULL, 8, 3));
    EXPECT_AT(keys, float, -1, 1, 2.5F);
}
