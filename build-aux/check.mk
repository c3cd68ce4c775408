## `make check` ends by saying whether the GPU was tested. Automake's hook, check-local, would run
## beside the tests and not after them, so this replaces the rule that runs them.
gpu_tested = $(srcdir)/build-aux/gpu-tested

check-TESTS: $(check_PROGRAMS) $(check_LTLIBRARIES)
	@rm -f $(RECHECK_LOGS) $(RECHECK_LOGS:.log=.trs) $(TEST_SUITE_LOG)
	@$(MAKE) $(AM_MAKEFLAGS) $(TEST_SUITE_LOG); status=$$?; \
	test ! -f $(TEST_SUITE_LOG) || $(gpu_tested) $(HAVE_CUDA) $(TEST_LOGS); \
	exit $$status

TESTS += build-aux/gpu-tested-test.sh
EXTRA_DIST += build-aux/gpu-tested build-aux/gpu-tested-test.sh

TESTS += build-aux/check-layers-test.sh
EXTRA_DIST += build-aux/check-layers build-aux/check-layers-test.sh
