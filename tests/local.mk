## The TAP programs. doc/testing.md describes them.

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/allocator.c tests/support/allocator.h \
	tests/support/array.c tests/support/array.h \
	tests/support/buffer.c tests/support/buffer.h \
	tests/support/coding.c tests/support/coding.h \
	tests/support/device.c tests/support/device.h \
	tests/support/gate.h \
	tests/support/inputs.c tests/support/inputs.h \
	tests/support/lists.c tests/support/lists.h \
	tests/support/model.c tests/support/model.h \
	tests/support/own_cuda.h \
	tests/support/process.c tests/support/process.h \
	tests/support/random.h \
	tests/support/random_stream.c tests/support/random_stream.h \
	tests/support/recipe.h \
	tests/support/reference.h \
	tests/support/reference_float_scan.c \
	tests/support/reference_reduce.c \
	tests/support/reference_scan.c \
	tests/support/reference_segmented_scan.c \
	tests/support/reference_sort.c \
	tests/support/reference_text.c tests/support/reference_text.h \
	tests/support/refusal.c tests/support/refusal.h \
	tests/support/runner.c tests/support/runner.h \
	tests/support/suite.c tests/support/suite.h \
	tests/support/tap.c tests/support/tap.h \
	tests/support/types.c tests/support/types.h \
	tests/support/workload.c tests/support/workload.h \
	tests/support/workload_coding.c \
	tests/support/workload_elementwise.c \
	tests/support/workload_linear.c \
	tests/support/workload_reduce.c \
	tests/support/workload_segmented.c \
	tests/support/workload_select.c \
	tests/support/workload_sort.c \
	tests/support/workload_table.c \
	tests/support/workload_text.c

test_programs = tests/runtime/concurrency tests/runtime/context tests/runtime/cuda tests/runtime/guest tests/huge tests/runtime/memory \
	tests/runtime/reports tests/scan tests/select tests/runtime/stream tests/text
check_PROGRAMS += $(test_programs)
TESTS += $(test_programs)

test_libraries = tests/libsupport.la libparprim.la
tests_runtime_concurrency_LDADD = $(test_libraries)
tests_runtime_context_LDADD = $(test_libraries)
tests_huge_LDADD = $(test_libraries)
tests_runtime_memory_LDADD = $(test_libraries)
tests_runtime_reports_LDADD = $(test_libraries)
tests_scan_LDADD = $(test_libraries)
tests_select_LDADD = $(test_libraries)
tests_runtime_stream_LDADD = $(test_libraries)
tests_text_LDADD = $(test_libraries)

## A folder cannot have the name of its program.
tests_huge_SOURCES = \
	tests/large/cases.h \
	tests/large/coding.c \
	tests/large/elementwise.c \
	tests/large/main.c \
	tests/large/merge.c \
	tests/large/rig.c tests/large/rig.h \
	tests/large/scan.c \
	tests/large/select.c \
	tests/large/sort_periodic.c \
	tests/large/sort_words.c
tests_text_SOURCES = \
	tests/strings/cases.h \
	tests/strings/inverse.c \
	tests/strings/main.c \
	tests/strings/refusals.c \
	tests/strings/rig.c tests/strings/rig.h \
	tests/strings/sort.c \
	tests/strings/suffixes.c

## These call CUDA themselves, through a runtime of their own.
tests_runtime_cuda_SOURCES = tests/runtime/cuda.c
tests_runtime_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_cuda_LDADD = $(test_libraries) $(CUDART_LIBS)
tests_runtime_guest_SOURCES = tests/runtime/guest.c
tests_runtime_guest_CPPFLAGS = $(tests_runtime_cuda_CPPFLAGS)
tests_runtime_guest_LDADD = $(tests_runtime_cuda_LDADD)
