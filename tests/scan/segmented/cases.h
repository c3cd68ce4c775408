/* The cases that lie outside segmented.c. */
#ifndef TESTS_SEGMENTED_CASES_H
#define TESTS_SEGMENTED_CASES_H

#include "tests/support/array.h"

void test_known(const struct backend *backend);
void test_finite_identity(const struct backend *backend);
void test_chaining(const struct backend *backend);
void test_planner_refusals(const struct backend *backend);
void test_call_refusals(const struct backend *backend);
void test_huge(const struct backend *backend);

#endif
