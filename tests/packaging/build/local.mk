## Tests of the build itself. Those that run configure or install take a minute and say nothing
## about a user's own build, so they have a target of their own.

TESTS += tests/packaging/build/cudpp-exports.sh tests/packaging/build/exports.sh tests/packaging/build/gpu-targets.sh
slow_build_tests = tests/packaging/build/configure.sh tests/packaging/build/install.sh tests/packaging/build/linkers.sh \
	tests/packaging/build/quickstart.sh
other_tests += $(slow_build_tests)

.PHONY: check-build
check-build: all
	+$(call run_tests,$(slow_build_tests))

AM_TESTS_ENVIRONMENT += export \
	PACKAGE_VERSION='$(PACKAGE_VERSION)' CC='$(CC)' CFLAGS='$(CFLAGS)' NM='$(NM)' \
	CXX='$(CXX)' HAVE_CUDPP='$(HAVE_CUDPP)';

EXTRA_DIST += tests/packaging/build/cudpp-exports.sh tests/packaging/build/exports.sh tests/packaging/build/gpu-targets.sh \
	tests/packaging/build/fake-driver.c tests/packaging/build/fake-nvcc tests/support/tap.sh
