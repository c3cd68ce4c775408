## `make installcheck`: tests of the installed files alone, also under a DESTDIR. The Debian
## packages' tests are the same scripts.

installed_tests = core
if HAVE_CUDPP
installed_tests += cudpp
endif
if HAVE_MPI
installed_tests += mpi
endif

installcheck-local:
	@export CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' MPICC='$(MPICC)' MPIEXEC='$(MPIEXEC)' \
	    NVCC='$(if $(CUDART_ARCHIVE),$(NVCC))' CUDAHOSTCXX='$(CUDAHOSTCXX)' \
	    PATH="$(DESTDIR)$(bindir):$$PATH" \
	    LD_LIBRARY_PATH="$(DESTDIR)$(libdir)$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" \
	    PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR='$(DESTDIR)$(pkgconfigdir)' \
	    PKG_CONFIG_SYSROOT_DIR='$(DESTDIR)' CMAKE_PREFIX_PATH='$(DESTDIR)$(libdir)/cmake'; \
	status=0; \
	for test in $(installed_tests); do $(srcdir)/tests/packaging/installed/$$test.sh || status=1; done; \
	exit $$status

EXTRA_DIST += \
	tests/packaging/installed/common.sh \
	tests/packaging/installed/core.sh tests/packaging/installed/cuda-user.cu \
	tests/packaging/installed/cudpp.sh tests/packaging/installed/cudpp-user.c \
	tests/packaging/installed/mpi.sh tests/packaging/installed/mpi-user.c \
	tests/packaging/installed/mpi-user.f90
