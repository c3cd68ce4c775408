## The tests of the sort family.

test_support_sources += tests/sort/reference.c tests/sort/workloads.c
test_programs += tests/sort/sort tests/sort/skew tests/sort/segments tests/sort/others \
	tests/sort/huge

tests_sort_sort_SOURCES = \
	tests/sort/kinds.c \
	tests/sort/pairs.c \
	tests/sort/plain_sort.c \
	tests/sort/sort.c
tests_sort_sort_LDADD = $(test_libraries)
tests_sort_skew_SOURCES = \
	tests/sort/host_skew.c \
	tests/sort/kinds.c \
	tests/sort/pairs.c \
	tests/sort/plain_sort.c \
	tests/sort/sample_sort.c \
	tests/sort/skew.c
tests_sort_skew_LDADD = $(test_libraries)
tests_sort_segments_SOURCES = \
	tests/sort/kinds.c \
	tests/sort/pairs.c \
	tests/sort/rows.c \
	tests/sort/segments.c
tests_sort_segments_LDADD = $(test_libraries)
tests_sort_others_SOURCES = \
	tests/sort/call_refusals.c \
	tests/sort/calls.c \
	tests/sort/kinds.c \
	tests/sort/merge.c \
	tests/sort/multisplit.c \
	tests/sort/pairs.c \
	tests/sort/permute.c \
	tests/sort/plain_sort.c \
	tests/sort/plan_refusals.c \
	tests/sort/planners.c \
	tests/sort/search.c \
	tests/sort/top_k.c
tests_sort_others_LDADD = $(test_libraries)
tests_sort_huge_SOURCES = tests/sort/huge_merge.c tests/sort/huge_periodic.c tests/sort/huge_words.c
tests_sort_huge_LDADD = $(test_libraries)
