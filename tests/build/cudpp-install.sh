#!/bin/sh
# Installs the build under a DESTDIR, which is not where it was meant to be, and uses the CUDPP
# layer from there: by bare flags, pkg-config and CMake. install.sh checks the uninstall.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/build/tap.sh
. "${abs_top_srcdir:?}/tests/build/tap.sh"

if [ "${HAVE_CUDPP:?}" = 0 ]; then
    echo "1..0 # SKIP this build has no CUDPP layer"
    exit
fi
root=$scratch/root
program=$abs_top_srcdir/tests/build/cudpp-user.c
export PARPRIM_DEVICE=host

flags() {
    PKG_CONFIG_LIBDIR=$libdir/pkgconfig PKG_CONFIG_PATH='' PKG_CONFIG_SYSROOT_DIR=$root \
        pkg-config "$@"
}

runs_with() {
    $CC $CFLAGS "$program" $(flags --cflags cudpp) -L"$libdir" -Wl,-rpath,"$libdir" "$@" \
        -o "$scratch/user" && "$scratch/user"
}

links_shared() {
    runs_with -lcudpp -lcudpp_hash && runs_with $(flags --libs cudpp) &&
        readelf -d "$scratch/user" | grep 'NEEDED.*\[libcudpp\.so\]'
}

links_static() {
    runs_with $(flags --libs --static cudpp | sed -E 's/-l(cudpp[a-z_]*|parprim)/-l:lib\1.a/g') &&
        runs_with -l:libcudpp.a -l:libcudpp_hash.a \
            $(flags --libs --static parprim | sed 's/-lparprim/-l:libparprim.a/')
}

# builds_with_cmake SETTING
builds_with_cmake() {
    cd "$(mktemp -d "$scratch/cmake.XXXXXX")" || return
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.10)
project(user C)
find_package(cudpp 2.2 REQUIRED)
include("$libdir/cudpp-targets.cmake")
if(NOT EXISTS "\${cudpp_INCLUDE_DIRS}/cudpp.h")
    message(FATAL_ERROR "cudpp_INCLUDE_DIRS is \${cudpp_INCLUDE_DIRS}")
endif()
add_executable(user "$program")
target_link_libraries(user cudpp cudpp_hash)
find_package(cudpp 2.4 QUIET)
if(cudpp_FOUND)
    message(FATAL_ERROR "version 2.4 was accepted")
endif()
END
    cmake -S . -B build "$1" && cmake --build build && build/user
}

builds_static_with_cmake() {
    rm -f "$libdir"/*.so* && builds_with_cmake -Dcudpp_DIR="$libdir"
}

check "make install" make -C "$abs_top_builddir" DESTDIR="$root" install
libdir=$(find "$root" -name cudpp.pc | sed 's|/pkgconfig/cudpp.pc$||')
check_if "$libdir/libcudpp.so" "the shared libraries link in either order" links_shared
check_if "$libdir/libcudpp.a" "the static libraries link in either order" links_static
if command -v cmake >/dev/null; then
    check "CMake finds the package" builds_with_cmake -DCMAKE_PREFIX_PATH="$libdir/cmake"
    check_if "$libdir/libcudpp.a" "CMake links the static libraries" builds_static_with_cmake
else
    skip "CMake finds the package" "cmake is not installed"
fi
done_testing
