## The test of libparprim-mpi. The script starts the program's ranks.

TESTS += tests/mpi/ranks.sh
EXTRA_DIST += tests/mpi/ranks.sh tests/mpi/environment.sh
AM_TESTS_ENVIRONMENT += export HAVE_MPI='$(HAVE_MPI)' MPICC='$(MPICC)' MPIEXEC='$(MPIEXEC)';

if HAVE_MPI
check_PROGRAMS += tests/mpi/collectives
endif

tests_mpi_collectives_SOURCES = \
	tests/mpi/cuda_aware.c \
	tests/mpi/failures.c \
	tests/mpi/main.c \
	tests/mpi/moves.c \
	tests/mpi/totals.c \
	tests/mpi/traffic.c tests/mpi/traffic.h
tests_mpi_collectives_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
tests_mpi_collectives_LDADD = libparprim-mpi.la $(test_libraries) $(MPI_LIBS)
