## The tests of the histogram family.

test_support_sources += tests/histogram/workloads.c
test_programs += tests/histogram/histogram tests/histogram/huge

tests_histogram_histogram_SOURCES = tests/histogram/histogram.c tests/histogram/refusals.c
tests_histogram_histogram_LDADD = $(test_libraries)
tests_histogram_huge_LDADD = $(test_libraries)
