## Tests of the build itself. Those that run configure or install take a minute and say nothing
## about a user's own build, so they have a target of their own.

TESTS += tests/build/cudpp-exports.sh tests/build/exports.sh tests/build/gpu-targets.sh
slow_build_tests = tests/build/configure.sh tests/build/install.sh tests/build/linkers.sh \
	tests/build/quickstart.sh
other_tests += $(slow_build_tests)

.PHONY: check-build
check-build: all
	+$(call run_tests,$(slow_build_tests))

AM_TESTS_ENVIRONMENT += export \
	PACKAGE_VERSION='$(PACKAGE_VERSION)' CC='$(CC)' CFLAGS='$(CFLAGS)' NM='$(NM)' \
	CXX='$(CXX)' HAVE_CUDPP='$(HAVE_CUDPP)';

EXTRA_DIST += tests/build/cudpp-exports.sh tests/build/exports.sh tests/build/gpu-targets.sh \
	tests/build/fake-driver.c tests/build/fake-nvcc tests/build/tap.sh
