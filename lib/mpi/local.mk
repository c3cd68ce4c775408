## libparprim-mpi, which uses only the public interface of libparprim.

mpi_export_map = $(srcdir)/lib/mpi/libparprim-mpi.map
EXTRA_DIST += lib/mpi/libparprim-mpi.map

if HAVE_MPI
lib_LTLIBRARIES += libparprim-mpi.la
pkginclude_HEADERS += include/parprim/mpi.h
nodist_pkgconfig_DATA += pkgconfig/parprim-mpi.pc
endif

libparprim_mpi_la_SOURCES = \
	lib/mpi/call.c lib/mpi/call.h \
	lib/mpi/check.c lib/mpi/check.h \
	lib/mpi/exchange.c \
	lib/mpi/plan.c lib/mpi/plan.h \
	lib/mpi/route.c lib/mpi/route.h \
	lib/mpi/sort.c \
	lib/mpi/splitters.c lib/mpi/splitters.h \
	lib/mpi/totals.c \
	lib/mpi/types.h
libparprim_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CPPFLAGS)
libparprim_mpi_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libparprim_mpi_la_LIBADD = libparprim.la $(MPI_LIBS)
EXTRA_libparprim_mpi_la_DEPENDENCIES = $(mpi_export_map)
libparprim_mpi_la_LDFLAGS = -version-info 0:0:0 -no-undefined $(NO_UNDEFINED_LDFLAGS) \
	-Wl,--version-script=$(mpi_export_map)
