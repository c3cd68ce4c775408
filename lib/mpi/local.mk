## libparprim-mpi, which uses only the public interface of libparprim.

mpi_export_map = $(srcdir)/lib/mpi/libparprim-mpi.map
EXTRA_DIST += lib/mpi/libparprim-mpi.map

if HAVE_MPI
noinst_LIBRARIES += libppmpi.a
lib_LTLIBRARIES += libparprim-mpi.la
pkginclude_HEADERS += include/parprim/mpi.h
nodist_pkgconfig_DATA += pkgconfig/parprim-mpi.pc
endif

libppmpi_a_SOURCES = \
	lib/mpi/call.c lib/mpi/call.h \
	lib/mpi/check.c lib/mpi/check.h \
	lib/mpi/cuda_aware.h \
	lib/mpi/exchange.c \
	lib/mpi/plan.c lib/mpi/plan.h \
	lib/mpi/route.c lib/mpi/route.h \
	lib/mpi/sort.c \
	lib/mpi/splitters.c lib/mpi/splitters.h \
	lib/mpi/totals.c \
	lib/mpi/types.h
libppmpi_a_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libppmpi_a_CFLAGS = $(part_cflags)

libparprim_mpi_la_SOURCES =
libparprim_mpi_la_LIBADD = sealed-mpi.lo libparprim.la $(MPI_LIBS)
EXTRA_libparprim_mpi_la_DEPENDENCIES = $(mpi_export_map)
libparprim_mpi_la_LDFLAGS = -version-info $(abi_version) -no-undefined $(NO_UNDEFINED_LDFLAGS) \
	-Wl,--version-script=$(mpi_export_map)
