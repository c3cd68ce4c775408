## The CUDPP layer: two libraries over parprim's public interface.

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

## The soname's 2 is CUDPP's major version. Old binaries ask for it without, and get the link. Users
## do not name libparprim, so the linker and the loader must find that beside these.
cudpp_ldflags = -version-info 2:0:0 -no-undefined $(NO_UNDEFINED_LDFLAGS) -Wl,-rpath,'$$ORIGIN'

lib_LTLIBRARIES += libcudpp.la libcudpp_hash.la
libcudpp_la_SOURCES =
libcudpp_la_LIBADD = sealed-cudpp.lo libparprim.la
libcudpp_la_LDFLAGS = $(cudpp_ldflags)
libcudpp_hash_la_SOURCES =
libcudpp_hash_la_LIBADD = sealed-cudpp_hash.lo libparprim.la
libcudpp_hash_la_LDFLAGS = $(cudpp_ldflags)
test_bundle_files += .libs/libcudpp.so.2 .libs/libcudpp_hash.so.2

## CUDPP's builds and NVIDIA's SDK put the word size or processor in the name, and a letter for debug
## builds. Each such name is a link, where the libraries are built and where they are installed.
cudpp_suffixes = d D $(foreach kind,64 $(sort _x86_64 _$(host_cpu)),$(kind) $(kind)d $(kind)D)

## $(call for_cudpp_aliases,COMMAND) runs it with $$file and $$alias for each such name.
for_cudpp_aliases = for name in libcudpp libcudpp_hash; do for type in so a; do \
	for suffix in $(cudpp_suffixes); do \
	    file=$$name.$$type alias=$$name$$suffix.$$type; $(1) || exit; \
	done; done; done
link_cudpp_aliases = $(call for_cudpp_aliases,test ! -e $$file || ln -sf $$file $$alias)

all-local: libcudpp.la libcudpp_hash.la
	@cd .libs && $(link_cudpp_aliases)

install-exec-hook:
	@cd '$(DESTDIR)$(libdir)' && $(link_cudpp_aliases)

uninstall-hook:
	@$(call for_cudpp_aliases,rm -f '$(DESTDIR)$(libdir)'/$$alias)

## For programs that are built with the layer or without.
cudpp_library = libcudpp.la
cudpp_archive = libppcudpp.a
endif
