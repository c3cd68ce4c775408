## `make test-bundle` copies the tests to $(bundle), to run without this tree or the sources.
## build-aux/matrix/run runs them. bundle_only has make's patterns for the tests to build and take.

bundle = test-bundle
bundle_only = %
for_bundle = $(filter $(bundle_only),$(filter-out tests/packaging/build/% tests/mpi/% build-aux/%,$(1)))
bundle_tests = $(call for_bundle,$(TESTS))
bundle_programs = $(bin_PROGRAMS) $(call for_bundle,$(noinst_PROGRAMS) $(check_PROGRAMS))
bundle_files = $(sort $(bundle_tests) $(bundle_programs) $(test_bundle_files))

## For bundle_only. Any other program runs as well with a library from another toolkit.
footprint_tests = tests/runtime/footprint/%
toolkit_tests = $(footprint_tests) $(foreach program,$(check_PROGRAMS),$(if $(filter \
	$(CUDART_ARCHIVE) $(library_parts),$($(subst -,_,$(subst /,_,$(program)))_LDADD)),$(program)))

.PHONY: test-bundle
test-bundle: $(lib_LTLIBRARIES) $(bundle_programs) $(filter-out .libs/%,$(test_bundle_files))
	$(AM_V_GEN)STRIP='$(STRIP)' $(srcdir)/build-aux/matrix/bundle '$(srcdir)' '$(bundle)' $(bundle_files)
	$(AM_V_at)printf '%s\n' HAVE_CUDA=$(HAVE_CUDA) PACKAGE_VERSION=$(PACKAGE_VERSION) \
	    >'$(bundle)/environment'
	$(AM_V_at)printf '%s\n' $(bundle_tests) >'$(bundle)/manifest'

TESTS += build-aux/matrix/run-test.sh
EXTRA_DIST += build-aux/toolkit-matrix build-aux/matrix/build build-aux/matrix/bundle \
	build-aux/matrix/install build-aux/matrix/run build-aux/matrix/run-test.sh
