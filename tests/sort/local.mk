## The results of the sort family. doc/testing.md describes these.

check_LTLIBRARIES += tests/sort/librig.la
tests_sort_librig_la_SOURCES = \
	tests/sort/edges.h \
	tests/sort/kinds.c tests/sort/kinds.h \
	tests/sort/plain_sort.c \
	tests/sort/pairs.c tests/sort/pairs.h

sort_programs = tests/sort/merge tests/sort/multisplit tests/sort/permute tests/sort/rows \
	tests/sort/search tests/sort/segments tests/sort/skew tests/sort/sort tests/sort/top_k
check_PROGRAMS += $(sort_programs)
TESTS += $(sort_programs)

sort_libraries = tests/sort/librig.la $(test_libraries)
tests_sort_merge_LDADD = $(sort_libraries)
tests_sort_multisplit_LDADD = $(sort_libraries)
tests_sort_permute_LDADD = $(sort_libraries)
tests_sort_rows_LDADD = $(sort_libraries)
tests_sort_search_LDADD = $(sort_libraries)
tests_sort_segments_LDADD = $(sort_libraries)
tests_sort_skew_LDADD = $(sort_libraries)
tests_sort_sort_LDADD = $(sort_libraries)
tests_sort_top_k_LDADD = $(sort_libraries)
