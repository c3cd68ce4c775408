#!/bin/sh
# The libraries export what the headers declare and nothing else, and libparprim loads without CUDA
# or MPI.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

libs=${abs_top_builddir:?}/.libs

# preprocessed HEADER OPTION...
preprocessed() {
    header=$1
    shift
    $CC -E -I"$abs_top_srcdir/include" ${MPI_CPPFLAGS-} "$@" "$abs_top_srcdir/include/$header"
}

# A function's name is followed by "(", but by "(*" it is the return type of a function pointer.
functions_of() {
    preprocessed "$1" | grep -oE '\<parprim_[a-z0-9_]+\(([^*]|$)' | sed 's/(.*//' | sort -u
}

is_declared() {
    [ -s "$scratch/declared" ] && sort | diff -u "$scratch/declared" -
}

map_matches() {
    sed -n 's/^ *\(parprim_.*\);$/\1/p' "$abs_top_srcdir/$1" | is_declared
}

# Absolute symbols are the version nodes, which lld leaves out. Before 2.35, nm prints no versions.
shared_matches() {
    $NM -D --defined-only "$1" >"$scratch/symbols" && readelf -V "$1" | grep 'Name: PARPRIM_' &&
        awk '$2 != "A" { sub(/@@PARPRIM_.*/, "", $3); print $3 }' "$scratch/symbols" | is_declared
}

static_matches() {
    $NM -g --defined-only "$1" | awk 'NF == 3 { print $3 }' | is_declared
}

# check_exports LIBRARY MAP
check_exports() {
    check "$1's version script lists the headers' functions" map_matches "$2"
    check_if "$libs/$1.so" "$1.so exports them alone" shared_matches "$libs/$1.so"
    check_if "$libs/$1.a" "$1.a exports them alone" static_matches "$libs/$1.a"
}

stands_alone() {
    readelf -d "$libs/libparprim.so" >"$scratch/dynamic" &&
        ! grep -E 'NEEDED.*lib(cuda|nv|mpi)|R(UN)?PATH' "$scratch/dynamic"
}

versions_agree() {
    version=$(preprocessed parprim.h -dM | awk '{ value[$2] = $3 } END { print \
        value["PARPRIM_VERSION_MAJOR"] "." value["PARPRIM_VERSION_MINOR"] "." value["PARPRIM_VERSION_PATCH"] }')
    echo "the headers say $version"
    [ "$version" = "${PACKAGE_VERSION:?}" ] && [ "$version" = "$(head -n 1 "$abs_top_srcdir/ChangeLog")" ]
}

functions_of parprim.h >"$scratch/declared"
check_exports libparprim lib/libparprim.map
if [ "${HAVE_MPI:?}" = 1 ]; then
    functions_of parprim/mpi.h | grep '^parprim_mpi_' >"$scratch/declared"
    check_exports libparprim-mpi lib/mpi/libparprim-mpi.map
fi
check_if "$libs/libparprim.so" "libparprim.so needs no CUDA, MPI or run path" stands_alone
check "the headers, configure and ChangeLog give one version" versions_agree
done_testing
