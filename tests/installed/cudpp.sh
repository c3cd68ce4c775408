#!/bin/sh
# The installed CUDPP layer serves a program by bare flags, pkg-config or CMake.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/installed/common.sh
. "$(dirname -- "$0")/common.sh"

export PARPRIM_DEVICE=host

# Users of CUDPP do not name libparprim, so they must get by without the loader's help.
unset LD_LIBRARY_PATH
runs_with() {
    $CC $CFLAGS cudpp-user.c $(pkg-config --cflags cudpp) -L"$libdir" -Wl,-rpath,"$libdir" "$@" &&
        ./a.out
}

links_shared() {
    runs_with -lcudpp -lcudpp_hash && runs_with $(shared_flags cudpp) && needs a.out libcudpp
}

links_static() {
    runs_with $(static_flags cudpp) &&
        runs_with -l:libcudpp.a -l:libcudpp_hash.a $(static_flags parprim)
}

# CUDPP's own libraries had no version in their names. The program is linked with stand-ins for them.
serves_old_binaries() {
    mkdir old
    for name in libcudpp.so libcudpp_hash.so; do
        nm -D --defined-only "$libdir/$name" |
            sed -n 's/.* T \(.*\)/void \1(void) {}/p; s/.* R \(.*\)/const unsigned \1 = 0;/p' |
            $CC -shared -fPIC -xc - -Wl,-soname,$name -o old/$name || return
    done
    runs_with old/*.so && readelf -d a.out | grep 'NEEDED.*\[libcudpp\.so\]'
}

serves_cmake() {
    cmake_builds <<END && cmake/build/user
find_package(cudpp 2.2 REQUIRED)
include("$libdir/cudpp-targets.cmake")
if(NOT EXISTS "\${cudpp_INCLUDE_DIRS}/cudpp.h")
    message(FATAL_ERROR "cudpp_INCLUDE_DIRS is \${cudpp_INCLUDE_DIRS}")
endif()
add_executable(user ../cudpp-user.c)
target_link_libraries(user cudpp cudpp_hash)
find_package(cudpp 2.4 QUIET)
if(cudpp_FOUND)
    message(FATAL_ERROR "Version 2.4 was accepted")
endif()
END
}

check "pkg-config has version 2.3 of cudpp" pkg-config --print-errors --exists 'cudpp = 2.3.0'
check_if "$libdir/libcudpp.so" "the shared libraries link in either order" links_shared
check_if "$libdir/libcudpp.so" "a program that names CUDPP's own libraries runs" serves_old_binaries
check_if "$libdir/libcudpp.a" "the static libraries link in either order" links_static
check_with cmake "find_package(cudpp) gives its targets" serves_cmake
done_testing
