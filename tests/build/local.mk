## Tests of the build itself. Those that run configure or install take a minute and say nothing
## about a user's own build, so they have a target of their own.

TESTS += tests/build/exports.sh tests/build/gpu-targets.sh
slow_build_tests = tests/build/configure.sh tests/build/install.sh tests/build/install-mpi.sh

.PHONY: check-build
check-build: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_LTLIBRARIES= TESTS='$(slow_build_tests)'

AM_TESTS_ENVIRONMENT += export \
	PACKAGE_VERSION='$(PACKAGE_VERSION)' CC='$(CC)' CFLAGS='$(CFLAGS)' NM='$(NM)' \
	CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' CUDART_LIBS='$(CUDART_LIBS)';

EXTRA_DIST += tests/build/exports.sh tests/build/gpu-targets.sh $(slow_build_tests) \
	tests/build/beside-cudart.c tests/build/fake-driver.c tests/build/fake-nvcc tests/build/tap.sh
