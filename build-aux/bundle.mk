## `make test-bundle` copies the tests to $(bundle), to run without this tree or the sources.
## build-aux/matrix/run runs them.

bundle = test-bundle
bundle_tests = $(filter-out tests/packaging/build/% tests/mpi/% build-aux/%,$(TESTS))
bundle_files = $(sort $(bundle_tests) $(bin_PROGRAMS) $(noinst_PROGRAMS) \
	$(filter-out tests/mpi/%,$(check_PROGRAMS)) $(test_bundle_files))

## Not `all`: that starts a second make, which would race this one for the same objects.
.PHONY: test-bundle
test-bundle: all-am $(check_PROGRAMS) $(check_LTLIBRARIES) $(check_LIBRARIES) $(check_DATA)
	$(AM_V_GEN)STRIP='$(STRIP)' $(srcdir)/build-aux/matrix/bundle '$(srcdir)' '$(bundle)' $(bundle_files)
	$(AM_V_at)printf '%s\n' HAVE_CUDA=$(HAVE_CUDA) PACKAGE_VERSION=$(PACKAGE_VERSION) \
	    >'$(bundle)/environment'
	$(AM_V_at)printf '%s\n' $(bundle_tests) >'$(bundle)/manifest'

TESTS += build-aux/matrix/run-test.sh
EXTRA_DIST += build-aux/toolkit-matrix build-aux/matrix/build build-aux/matrix/bundle \
	build-aux/matrix/install build-aux/matrix/run build-aux/matrix/run-test.sh
