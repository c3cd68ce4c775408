## The recorded binary interface. `make check-abi` compares this build with it, and `make record-abi`
## replaces it at a release. The first also runs the examples of 1.0.0.
## Both need abigail-tools, and a shared x86-64 build with debug information.

abi_tests = tests/packaging/abi/compatible.sh tests/packaging/abi/old-examples.sh
other_tests += $(abi_tests)

.PHONY: check-abi record-abi
check-abi: all
	+$(call run_tests,$(abi_tests))

record-abi: check-abi
	CC='$(CC)' $(srcdir)/tests/packaging/abi/describe $(srcdir) . $(srcdir)/tests/packaging/abi/released

EXTRA_DIST += tests/packaging/abi/describe tests/packaging/abi/released/constants \
	$(patsubst %,tests/packaging/abi/released/lib%.abi,parprim parprim-mpi cudpp cudpp_hash)
