## The tests of the sort family.

test_support_sources += tests/sort/reference.c tests/sort/workloads.c
test_programs += tests/sort/sort tests/sort/skew tests/sort/methods tests/sort/segments \
	tests/sort/others tests/sort/top_k tests/sort/huge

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
tests_sort_methods_SOURCES = \
	tests/sort/kinds.c \
	tests/sort/methods.c \
	tests/sort/pairs.c \
	tests/sort/plain_sort.c
tests_sort_methods_LDADD = $(test_libraries)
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
	tests/sort/search.c
tests_sort_others_LDADD = $(test_libraries)
tests_sort_top_k_SOURCES = \
	tests/sort/kinds.c \
	tests/sort/pairs.c \
	tests/sort/top_k.c \
	tests/sort/top_k_segments.c
tests_sort_top_k_LDADD = $(test_libraries)
tests_sort_huge_SOURCES = tests/sort/huge_merge.c tests/sort/huge_periodic.c tests/sort/huge_words.c
tests_sort_huge_LDADD = $(test_libraries)

if HAVE_CUDA
test_programs += tests/sort/gpu_layouts
tests_sort_gpu_layouts_SOURCES = \
	lib/core/types.c \
	lib/sort/cuda_sample_layout.c \
	lib/sort/top_k/cuda_layout.c \
	tests/sort/gpu_layouts.c
tests_sort_gpu_layouts_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_sort_gpu_layouts_LDADD = $(test_libraries)
endif
