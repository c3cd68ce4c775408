## Tests of what a programmer meets first: headers, manual and other languages. They need more tools
## than `make check` and say nothing new about another compiler's or toolkit's build.

interface_tests = tests/packaging/interface/headers.sh tests/packaging/interface/man.sh \
	tests/packaging/interface/samples.sh
interface_tests += tests/packaging/interface/fortran.sh
interface_tests += tests/packaging/interface/site.sh
other_tests += $(interface_tests)

.PHONY: check-interface
check-interface: all
	+$(call run_tests,$(interface_tests))

AM_TESTS_ENVIRONMENT += export MPI_CPPFLAGS='$(MPI_CPPFLAGS)' MPI_LIBS='$(MPI_LIBS)' LDFLAGS='$(LDFLAGS)' \
	CUDA_CPPFLAGS='$(CUDA_CPPFLAGS)' CUDART_LIBS='$(CUDART_LIBS)' CUDA_SYSTEM_LIBS='$(CUDA_SYSTEM_LIBS)';

AM_TESTS_ENVIRONMENT += export docdir='$(docdir)' htmldir='$(htmldir)';

EXTRA_DIST += tests/packaging/interface/sample-prelude.h tests/packaging/interface/families.f90
