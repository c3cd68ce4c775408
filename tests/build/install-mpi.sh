#!/bin/sh
# Installs the build under a DESTDIR, and uses libparprim-mpi through mpicc and pkg-config alone.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/build/tap.sh
. "${abs_top_srcdir:?}/tests/build/tap.sh"
# shellcheck source=tests/mpi/environment.sh
. "$abs_top_srcdir/tests/mpi/environment.sh"

root=$scratch/root
built=$abs_top_builddir/.libs/libparprim-mpi

mpi_flags() {
    env PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$libdir/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$root" \
        pkg-config --cflags --libs "$@" parprim-mpi
}

# runs_with FLAG...
runs_with() {
    $MPICC $CFLAGS "$abs_top_srcdir/tests/mpi/installed.c" "$@" -o "$scratch/program" &&
        $MPIEXEC -n 2 "$scratch/program" </dev/null
}

links_shared() {
    export LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    runs_with $(mpi_flags) && readelf -d "$scratch/program" | grep 'NEEDED.*libparprim-mpi'
}

links_static() {
    runs_with $(mpi_flags --static | sed -E 's/-l(parprim[-a-z]*)/-l:lib\1.a/g')
}

exports_the_header() {
    sed -n '/^PARPRIM_API/s/.*\(parprim_mpi_[a-z_]*\)(.*/\1/p' "$abs_top_srcdir/include/parprim/mpi.h" |
        sort >"$scratch/declared"
    $NM -D --defined-only "$libdir/libparprim-mpi.so" >"$scratch/symbols" &&
        grep ' A PARPRIM_MPI_' "$scratch/symbols" &&
        awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' "$scratch/symbols" | sort |
        diff -u "$scratch/declared" -
}

core_is_free_of_mpi() {
    readelf -d "$libdir/libparprim.so" >"$scratch/dynamic" && ! grep 'NEEDED.*mpi' "$scratch/dynamic"
}

# has_none FIND-ARGUMENT...
has_none() {
    ! find "$root" ! -type d "$@" | grep .
}

check "make install" make -C "$abs_top_builddir" DESTDIR="$root" install
libdir=$(dirname "$(dirname "$(find "$root" -name parprim.pc)")")
if [ "${HAVE_MPI:?}" = 0 ]; then
    check "without MPI, nothing of libparprim-mpi is installed" has_none -name '*mpi[.]*'
elif [ -z "$MPICC" ] || [ -z "$MPIEXEC" ]; then
    skip "a program links with libparprim-mpi" "configure found no mpicc and mpiexec"
else
    check_if "$built.so" "a program links with the shared libraries" links_shared
    check_if "$built.a" "a program links with the static libraries" links_static
    check_if "$built.so" "the exports are the header's, and have a version" exports_the_header
    check_if "$built.so" "libparprim needs no MPI" core_is_free_of_mpi
fi
check "make uninstall" make -C "$abs_top_builddir" DESTDIR="$root" uninstall
check "that leaves no file" has_none
done_testing
