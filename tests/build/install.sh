#!/bin/sh
# Installs the build under a DESTDIR, and uses it through pkg-config alone.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/build/tap.sh
. "${abs_top_srcdir:?}/tests/build/tap.sh"

root=$scratch/root
example=$abs_top_srcdir/examples/02-ngrams.c
shared=$abs_top_builddir/.libs/libparprim.so
static=$abs_top_builddir/.libs/libparprim.a

staged_make() {
    make -C "$abs_top_builddir" DESTDIR="$root" "$@"
}

parprim_flags() {
    PKG_CONFIG_LIBDIR=$libdir/pkgconfig PKG_CONFIG_PATH='' PKG_CONFIG_SYSROOT_DIR=$root \
        pkg-config "$@" parprim
}

static_flags() {
    parprim_flags --cflags --libs --static | sed 's/-lparprim/-l:libparprim.a/'
}

runs_as_built_here() {
    "$abs_top_builddir/examples/ngrams" "$abs_top_srcdir/COPYING" >"$scratch/expected" &&
        "$@" "$abs_top_srcdir/COPYING" >"$scratch/actual" && diff -u "$scratch/expected" "$scratch/actual"
}

links_shared() {
    $CC $CFLAGS "$example" $(parprim_flags --cflags --libs) -o "$scratch/shared" &&
        readelf -d "$scratch/shared" | grep 'NEEDED.*libparprim' &&
        runs_as_built_here env LD_LIBRARY_PATH="$libdir" "$scratch/shared"
}

links_static() {
    $CC $CFLAGS "$example" $(static_flags) -o "$scratch/static" && runs_as_built_here "$scratch/static"
}

links_beside_cudart() {
    set -- $CFLAGS $CUDA_CPPFLAGS "$abs_top_srcdir/tests/build/beside-cudart.c" -o "$scratch/beside"
    $CC "$@" $(static_flags) $CUDART_LIBS && "$scratch/beside" &&
        $CC "$@" $CUDART_LIBS $(static_flags) && "$scratch/beside"
}

uninstalls() {
    staged_make uninstall && ! find "$root" ! -type d | grep .
}

check "make install" staged_make install
libdir=$(find "$root" -name parprim.pc | sed 's|/pkgconfig/parprim.pc$||')
check_if "$shared" "an example links with the shared library" links_shared
check_if "$static" "an example links with the static library" links_static
if [ "${HAVE_CUDA:?}" = 1 ]; then
    check_if "$static" "the static library links beside another cudart" links_beside_cudart
else
    skip "the static library links beside another cudart" "this build has no CUDA"
fi
check "make uninstall leaves no file" uninstalls
done_testing
