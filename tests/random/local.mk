## The tests of the random family.

test_support_sources += tests/random/reference.c tests/random/workloads.c
test_programs += tests/random/random

tests_random_random_SOURCES = tests/random/random.c tests/random/refusals.c
tests_random_random_LDADD = $(test_libraries)
