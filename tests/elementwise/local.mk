## The results of the element-wise calls and the histograms. doc/testing.md describes these.

check_LTLIBRARIES += tests/elementwise/libexact.la
tests_elementwise_libexact_la_SOURCES = tests/elementwise/reference.c tests/elementwise/reference.h

elementwise_programs = tests/elementwise/elementwise tests/histogram/histogram
check_PROGRAMS += $(elementwise_programs)
TESTS += $(elementwise_programs)

tests_elementwise_elementwise_LDADD = tests/elementwise/libexact.la $(test_libraries)
tests_histogram_histogram_LDADD = tests/elementwise/libexact.la $(test_libraries)
