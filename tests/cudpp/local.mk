## The CUDPP layer: one program, with callers in C, C++ and CUDA. tests/packaging/build/ has the rest.

if HAVE_CUDPP
check_PROGRAMS += tests/cudpp/cudpp
TESTS += tests/cudpp/cudpp
tests_cudpp_cudpp_SOURCES = \
	tests/cudpp/caller.cc tests/cudpp/caller_11.c tests/cudpp/callers.h \
	tests/cudpp/generations.c \
	tests/cudpp/linear.c \
	tests/cudpp/plans.c \
	tests/cudpp/instance.c tests/cudpp/instance.h \
	tests/cudpp/scans.c \
	tests/cudpp/sorts.c \
	tests/cudpp/tables.c \
	tests/cudpp/text.c \
	tests/cudpp/with_cuda.c
tests_cudpp_cudpp_LDADD = libcudpp.la libcudpp_hash.la $(test_libraries) $(CUDART_LIBS)
if HAVE_CUDA
tests_cudpp_cudpp_SOURCES += tests/cudpp/device_caller.cu
endif

## CFLAGS may name a sanitizer, whose runtime the link needs; the C++ needs no runtime of its own.
tests_cudpp_cudpp_LINK = $(LINK)
tests/cudpp/caller.o: AM_CXXFLAGS += -fno-exceptions
endif
