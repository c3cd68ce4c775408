## The conventions that every fragment shares. doc/building.md describes them.

ACLOCAL_AMFLAGS = -I m4

## Every object depends on config.h, so a new toolkit or list of GPU targets rebuilds it.
AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(top_srcdir)/include -I$(top_srcdir) \
	-I$(top_builddir)/include

## Fused multiply-adds would make float results differ between machines and back ends.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNING_CFLAGS) $(werror)
AM_CXXFLAGS = -std=c++17 -pthread -ffp-contract=off -Wall -Wextra $(werror)
if WERROR
werror = -Werror
endif

## Tests print TAP, whether compiled or *.sh.
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export \
	top_srcdir='$(top_srcdir)' abs_top_srcdir='$(abs_top_srcdir)' \
	top_builddir='$(top_builddir)' abs_top_builddir='$(abs_top_builddir)' \
	HAVE_CUDA='$(HAVE_CUDA)';

## $(call run_tests,SCRIPTS) runs shell tests that are no part of `make check`. List them in other_tests.
run_tests = $(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= check_LTLIBRARIES= gpu_tested=: \
	TESTS='$(1)'
other_tests =
MOSTLYCLEANFILES = $(other_tests:.sh=.log) $(other_tests:.sh=.trs)

## $(call in_source,PATTERNS) lists the files of the source tree that match.
in_source = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1))))

## The fragments add to these. Each .cu file is one module, loaded when a plan first needs it.
core_sources =
cuda_sources =
kernel_sources =
bin_PROGRAMS =
check_LTLIBRARIES =
check_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
TESTS =
test_bundle_files =
CLEANFILES =
EXTRA_DIST = .clang-format .clang-tidy autogen.sh quickstart $(other_tests) \
	build-aux/gpu-targets build-aux/install-packages build-aux/list-gpus.c

## No fragment need list a header.
EXTRA_DIST += $(call in_source,$(foreach tree,lib kernels tests bench, \
	$(foreach type,h cuh,$(tree)/*/*.$(type) $(tree)/*/*/*.$(type))))

## Named singly, as a package build leaves its own files in that folder.
EXTRA_DIST += $(addprefix debian/,changelog control copyright copyright.cuda not-installed rules \
	source/format tests/control libcudpp-dev.install libcudpp2.install libcudpp2.symbols \
	libparprim-dev.docs libparprim-dev.examples libparprim-dev.install libparprim1.install \
	libparprim1.symbols libparprim-mpi-dev.install libparprim-mpi1.install libparprim-mpi1.symbols \
	libparprim-dev.doc-base libparprim-dev.links parprim-tools.install source/lintian-overrides)

include build-aux/nvcc.mk
include lib/core/local.mk
include lib/host/local.mk
include lib/cuda/local.mk
include lib/scan/local.mk
include lib/reduce/local.mk
include lib/select/local.mk
include lib/group/local.mk
include lib/histogram/local.mk
include lib/elementwise/local.mk
include lib/map/local.mk
include lib/sort/local.mk
include lib/table/local.mk
include lib/text/local.mk
include lib/coding/local.mk
include lib/linear/local.mk
include lib/list/local.mk
include lib/random/local.mk
include build-aux/library.mk
include lib/cudpp/local.mk
include lib/mpi/local.mk
include cmake/local.mk
include fortran/local.mk
include examples/local.mk
include tests/local.mk
include tests/scan/local.mk
include tests/reduce/local.mk
include tests/select/local.mk
include tests/group/local.mk
include tests/histogram/local.mk
include tests/elementwise/local.mk
include tests/map/local.mk
include tests/sort/local.mk
include tests/table/local.mk
include tests/text/local.mk
include tests/coding/local.mk
include tests/linear/local.mk
include tests/list/local.mk
include tests/random/local.mk
include tests/cudpp/local.mk
include tests/runtime/local.mk
include tests/packaging/build/local.mk
include tests/packaging/abi/local.mk
include tests/packaging/installed/local.mk
include tests/packaging/interface/local.mk
include tests/runtime/footprint/local.mk
include tests/runtime/lifecycle/local.mk
include tests/runtime/faults/local.mk
include tests/mpi/local.mk
include tools/local.mk
include man/local.mk
include python/local.mk
include doc/local.mk
include bench/local.mk
include build-aux/bundle.mk
include build-aux/check.mk
