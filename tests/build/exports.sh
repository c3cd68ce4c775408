#!/bin/sh
# Both libraries export what the headers declare and nothing else, and load without CUDA.
set -u
# shellcheck source=tests/build/tap.sh
. "${abs_top_srcdir:?}/tests/build/tap.sh"

shared=$abs_top_builddir/.libs/libparprim.so
static=$abs_top_builddir/.libs/libparprim.a

preprocessed_headers() {
    $CC -E -I"$abs_top_srcdir/include" "$@" "$abs_top_srcdir/include/parprim.h"
}

# A function's name is followed by "(", but by "(*" it is the return type of a function pointer.
preprocessed_headers | grep -oE '\<parprim_[a-z0-9_]+\(([^*]|$)' | sed 's/(.*//' |
    sort -u >"$scratch/declared"

is_declared() {
    [ -s "$scratch/declared" ] && sort | diff -u "$scratch/declared" -
}

map_matches() {
    sed -n 's/^ *\(parprim_.*\);$/\1/p' "$abs_top_srcdir/lib/libparprim.map" | is_declared
}

# Absolute symbols are the version nodes. Before 2.35, nm prints no versions.
shared_matches() {
    $NM -D --defined-only "$shared" | awk '$2 != "A" { sub(/@@PARPRIM_.*/, "", $3); print $3 }' |
        is_declared
}

static_matches() {
    $NM -g --defined-only "$static" | awk 'NF == 3 { print $3 }' | is_declared
}

needs_no_cuda() {
    readelf -d "$shared" >"$scratch/dynamic" && ! grep -E 'NEEDED.*lib(cuda|nv)|R(UN)?PATH' "$scratch/dynamic"
}

versions_agree() {
    version=$(preprocessed_headers -dM | awk '{ value[$2] = $3 } END { print \
        value["PARPRIM_VERSION_MAJOR"] "." value["PARPRIM_VERSION_MINOR"] "." value["PARPRIM_VERSION_PATCH"] }')
    echo "the headers say $version"
    [ "$version" = "${PACKAGE_VERSION:?}" ]
}

check "the version script lists the headers' functions" map_matches
check_if "$shared" "the shared library exports them alone" shared_matches
check_if "$static" "the static library exports them alone" static_matches
check_if "$shared" "the shared library needs no CUDA library or run path" needs_no_cuda
check "the headers and configure give one version" versions_agree
done_testing
