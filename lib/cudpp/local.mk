## The CUDPP layer: two libraries over parprim's public interface, and their packages.

cmake_inputs = cmake/cudpp-config.cmake cmake/cudpp-config-version.cmake
EXTRA_DIST += $(cmake_inputs) cmake/cudpp-targets.cmake.in cmake/forward.cmake

if HAVE_CUDPP
include_HEADERS += include/cudpp.h include/cudpp_hash.h
nodist_include_HEADERS = include/cudpp_config.h
cudppincludedir = $(includedir)/cudpp
cudppinclude_HEADERS = include/cudpp/cudpp.h include/cudpp/cudpp_config.h include/cudpp/cudpp_hash.h
nodist_pkgconfig_DATA += pkgconfig/cudpp.pc

cudpp_common = lib/cudpp/common.h lib/cudpp/handles.c lib/cudpp/handles.h

noinst_LIBRARIES += libppcudpp.a libppcudpp_hash.a
libppcudpp_a_SOURCES = $(cudpp_common) \
	lib/cudpp/cache.c lib/cudpp/cache.h \
	lib/cudpp/compress.c \
	lib/cudpp/library.c \
	lib/cudpp/list.c \
	lib/cudpp/matrix.c \
	lib/cudpp/multisplit.c \
	lib/cudpp/plan.c lib/cudpp/plan.h \
	lib/cudpp/random.c \
	lib/cudpp/scans.c \
	lib/cudpp/sorts.c \
	lib/cudpp/strings.c \
	lib/cudpp/tridiagonal.c \
	lib/cudpp/types.h
libppcudpp_a_CFLAGS = $(part_cflags)
libppcudpp_hash_a_SOURCES = $(cudpp_common) \
	lib/cudpp/table.c lib/cudpp/table.h lib/cudpp/table_build.c
libppcudpp_hash_a_CFLAGS = $(part_cflags)

## As in build-aux/library.mk, each becomes one object in which only the exports stay global.
sealed-cudpp.lo sealed-cudpp_hash.lo: sealed-%.lo: libpp%.a
	$(AM_V_GEN)$(seal) -o $(@:.lo=.o) -Wl,--whole-archive $< -Wl,--no-whole-archive
	$(AM_V_at)$(OBJCOPY) --localize-hidden $(@:.lo=.o)
	$(AM_V_at)$(write_libtool_object)

## CUDPP's sonames have no version. Its users do not name libparprim, so the linker and the loader
## must find that beside these.
cudpp_ldflags = -avoid-version -no-undefined $(NO_UNDEFINED_LDFLAGS) -Wl,-rpath,'$$ORIGIN'

lib_LTLIBRARIES += libcudpp.la libcudpp_hash.la
libcudpp_la_SOURCES =
libcudpp_la_LIBADD = sealed-cudpp.lo libparprim.la
libcudpp_la_LDFLAGS = $(cudpp_ldflags)
libcudpp_hash_la_SOURCES =
libcudpp_hash_la_LIBADD = sealed-cudpp_hash.lo libparprim.la
libcudpp_hash_la_LDFLAGS = $(cudpp_ldflags)
test_bundle_files += .libs/libcudpp.so .libs/libcudpp_hash.so

## For programs that are built with the layer or without.
cudpp_library = libcudpp.la
cudpp_archive = libppcudpp.a

## CUDPP has its CMake files beside the libraries. find_package() does not look there by itself, so
## files that forward to them go where it does.
cudppcmakedir = $(libdir)
cudppcmake_DATA = $(cmake_inputs) cmake/cudpp-targets.cmake
cudppforwarddir = $(libdir)/cmake/cudpp
cudppforward_DATA = cmake/found/cudpp-config.cmake cmake/found/cudpp-config-version.cmake
CLEANFILES += cmake/cudpp-targets.cmake $(cudppforward_DATA)

$(cudppforward_DATA): cmake/forward.cmake
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|@file[@]|$(@F)|' $< >$@

cmake/cudpp-targets.cmake: cmake/cudpp-targets.cmake.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@libdir[@]|$(libdir)|' \
	    -e 's|@includedir[@]|$(includedir)|' \
	    -e 's|@libraries[@]|$(strip $(CUDA_SYSTEM_LIBS) $(LIBS))|' $< >$@
endif
