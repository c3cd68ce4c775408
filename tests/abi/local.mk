## The recorded binary interface. `make check-abi` compares this build with it, and `make record-abi`
## replaces it at a release. Both need abigail-tools, and a shared x86-64 build with debug information.

other_tests += tests/abi/compatible.sh

.PHONY: check-abi record-abi
check-abi: all
	+$(call run_tests,tests/abi/compatible.sh)

record-abi: check-abi
	CC='$(CC)' $(srcdir)/tests/abi/describe $(srcdir) . $(srcdir)/tests/abi/released

EXTRA_DIST += tests/abi/describe tests/abi/released/constants \
	$(patsubst %,tests/abi/released/lib%.abi,parprim parprim-mpi cudpp cudpp_hash)
