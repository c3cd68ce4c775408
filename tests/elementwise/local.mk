## The tests of the elementwise family.

test_support_sources += tests/elementwise/reference.c tests/elementwise/workloads.c
test_programs += tests/elementwise/elementwise tests/elementwise/huge

tests_elementwise_elementwise_SOURCES = tests/elementwise/elementwise.c tests/elementwise/refusals.c
tests_elementwise_elementwise_LDADD = $(test_libraries)
tests_elementwise_huge_LDADD = $(test_libraries)
