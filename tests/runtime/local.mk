## The contracts that all families share. doc/testing.md describes these.

test_programs += tests/runtime/concurrency tests/runtime/context tests/runtime/core \
	tests/runtime/cuda tests/runtime/guest

tests_runtime_concurrency_LDADD = $(test_libraries)
tests_runtime_context_LDADD = $(test_libraries)
tests_runtime_core_SOURCES = \
	tests/runtime/blocks.c \
	tests/runtime/memory.c \
	tests/runtime/refusals.c \
	tests/runtime/reports.c \
	tests/runtime/stream.c
tests_runtime_core_LDADD = $(test_libraries)

## These call CUDA themselves, through a runtime of their own.
tests_runtime_cuda_SOURCES = tests/runtime/cuda.c
if HAVE_CUDA
tests_runtime_cuda_SOURCES += tests/runtime/look_back/cases.c tests/runtime/look_back/kernel.cu \
	tests/table/view/cases.c tests/table/view/kernels.cu
endif
tests_runtime_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_cuda_LDADD = $(test_libraries) $(CUDART_LIBS)
tests_runtime_guest_SOURCES = tests/runtime/guest.c
tests_runtime_guest_CPPFLAGS = $(tests_runtime_cuda_CPPFLAGS)
tests_runtime_guest_LDADD = $(tests_runtime_cuda_LDADD)
