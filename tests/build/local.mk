## Tests of the build itself. Those that run configure or install take a minute and say nothing
## about a user's own build, so they have a target of their own.

TESTS += tests/build/cudpp-exports.sh tests/build/exports.sh tests/build/gpu-targets.sh
slow_build_tests = tests/build/configure.sh tests/build/install.sh tests/build/cudpp-install.sh \
	tests/build/install-mpi.sh

## These install, and libtool relinks in the build tree when it does.
tests/build/cudpp-install.log: | tests/build/install.log
tests/build/install-mpi.log: | tests/build/cudpp-install.log

.PHONY: check-build
check-build: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_LTLIBRARIES= TESTS='$(slow_build_tests)'

AM_TESTS_ENVIRONMENT += export \
	PACKAGE_VERSION='$(PACKAGE_VERSION)' CC='$(CC)' CFLAGS='$(CFLAGS)' NM='$(NM)' \
	CXX='$(CXX)' HAVE_CUDPP='$(HAVE_CUDPP)' \
	CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' CUDART_LIBS='$(CUDART_LIBS)';

EXTRA_DIST += tests/build/exports.sh tests/build/gpu-targets.sh $(slow_build_tests) \
	tests/build/cudpp-exports.sh tests/build/cudpp-user.c \
	tests/build/beside-cudart.c tests/build/fake-driver.c tests/build/fake-nvcc tests/build/tap.sh
