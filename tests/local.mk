## The TAP programs. doc/testing.md describes them.

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/allocator.c tests/support/allocator.h \
	tests/support/array.c tests/support/array.h \
	tests/support/buffer.c tests/support/buffer.h \
	tests/coding/reference.c tests/coding/reference.h \
	tests/support/device.c tests/support/device.h \
	tests/support/gate.h \
	tests/support/inputs.c tests/support/inputs.h \
	tests/list/reference.c tests/list/reference.h \
	tests/table/model.c tests/table/model.h \
	tests/support/own_cuda.h \
	tests/support/process.c tests/support/process.h \
	tests/support/random.h \
	tests/random/reference.c tests/random/reference.h \
	tests/support/recipe.h \
	tests/support/reference.h \
	tests/scan/reference_float.c \
	tests/reduce/reference.c \
	tests/scan/reference.c \
	tests/scan/reference_segmented.c \
	tests/sort/reference.c \
	tests/text/reference.c tests/text/reference.h \
	tests/support/refusal.c tests/support/refusal.h \
	tests/support/runner.c tests/support/runner.h \
	tests/support/suite.c tests/support/suite.h \
	tests/support/tap.c tests/support/tap.h \
	tests/support/types.c tests/support/types.h \
	tests/support/workload.c tests/support/workload.h \
	tests/coding/workloads.c \
	tests/elementwise/workloads.c \
	tests/linear/workloads.c \
	tests/reduce/workloads.c \
	tests/scan/workloads.c \
	tests/select/workloads.c \
	tests/sort/workloads.c \
	tests/table/workloads.c \
	tests/text/workloads.c

test_programs = tests/runtime/concurrency tests/runtime/context tests/runtime/cuda tests/runtime/guest tests/huge tests/runtime/memory \
	tests/runtime/reports tests/scan/scan tests/select/select tests/runtime/stream tests/text/text
check_PROGRAMS += $(test_programs)
TESTS += $(test_programs)

test_libraries = tests/libsupport.la libparprim.la
tests_runtime_concurrency_LDADD = $(test_libraries)
tests_runtime_context_LDADD = $(test_libraries)
tests_huge_LDADD = $(test_libraries)
tests_runtime_memory_LDADD = $(test_libraries)
tests_runtime_reports_LDADD = $(test_libraries)
tests_scan_scan_LDADD = $(test_libraries)
tests_select_select_LDADD = $(test_libraries)
tests_runtime_stream_LDADD = $(test_libraries)
tests_text_text_LDADD = $(test_libraries)

## A folder cannot have the name of its program.
tests_huge_SOURCES = \
	tests/large/cases.h \
	tests/coding/huge.c \
	tests/elementwise/huge.c \
	tests/large/main.c \
	tests/sort/huge_merge.c \
	tests/support/huge.c tests/support/huge.h \
	tests/scan/huge.c \
	tests/select/huge.c \
	tests/sort/huge_periodic.c \
	tests/sort/huge_words.c
tests_text_text_SOURCES = \
	tests/text/cases.h \
	tests/text/inverse.c \
	tests/text/main.c \
	tests/text/refusals.c \
	tests/text/trial.c tests/text/trial.h \
	tests/text/strings.c \
	tests/text/suffixes.c

## These call CUDA themselves, through a runtime of their own.
tests_runtime_cuda_SOURCES = tests/runtime/cuda.c
tests_runtime_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_cuda_LDADD = $(test_libraries) $(CUDART_LIBS)
tests_runtime_guest_SOURCES = tests/runtime/guest.c
tests_runtime_guest_CPPFLAGS = $(tests_runtime_cuda_CPPFLAGS)
tests_runtime_guest_LDADD = $(tests_runtime_cuda_LDADD)
