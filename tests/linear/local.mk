## The tests of the linear family.

test_support_sources += tests/linear/workloads.c
test_programs += tests/linear/linear tests/linear/huge

tests_linear_linear_SOURCES = \
	tests/linear/csr.c \
	tests/linear/refusals.c \
	tests/linear/stability.c \
	tests/linear/tridiagonal.c
tests_linear_linear_LDADD = $(test_libraries)
tests_linear_huge_LDADD = $(test_libraries)
