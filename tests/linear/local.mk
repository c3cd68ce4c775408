## The CSR product and the tridiagonal solver. doc/testing.md describes this.

check_PROGRAMS += tests/linear/linear
TESTS += tests/linear/linear

tests_linear_linear_SOURCES = \
	tests/linear/csr.c \
	tests/linear/huge.c \
	tests/linear/linear.c tests/linear/linear.h \
	tests/linear/refusals.c \
	tests/linear/stability.c \
	tests/linear/tridiagonal.c
tests_linear_linear_LDADD = $(test_libraries)
