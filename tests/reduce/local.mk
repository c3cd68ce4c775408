## The tests of the reduce family.

test_support_sources += tests/reduce/reference.c tests/reduce/workloads.c
test_programs += tests/reduce/reduce tests/reduce/huge

tests_reduce_reduce_SOURCES = \
	tests/reduce/by_key.c \
	tests/reduce/examples.c \
	tests/reduce/reduce.c \
	tests/reduce/refusals.c \
	tests/reduce/rows.c
tests_reduce_reduce_LDADD = $(test_libraries)
tests_reduce_huge_LDADD = $(test_libraries)
