## The reductions. doc/testing.md describes these.

reduce_programs = tests/reduce/huge tests/reduce/reduce tests/reduce/refusals
check_PROGRAMS += $(reduce_programs)
TESTS += $(reduce_programs)

tests_reduce_huge_LDADD = $(test_libraries)
tests_reduce_reduce_LDADD = $(test_libraries)
tests_reduce_refusals_LDADD = $(test_libraries)
