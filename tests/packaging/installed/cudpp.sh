#!/bin/sh
# The installed CUDPP layer serves a program by bare flags, pkg-config or CMake.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/packaging/installed/common.sh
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

links_by_other_names() {
    for suffix in 64 64d 64D _x86_64 _x86_64d _x86_64D d D; do
        if [ -e "$libdir/libcudpp.so" ]; then
            runs_with -lcudpp$suffix -lcudpp_hash$suffix && needs a.out libcudpp || return
        fi
        if [ -e "$libdir/libcudpp.a" ]; then
            runs_with -l:libcudpp$suffix.a -l:libcudpp_hash$suffix.a $(static_flags parprim) || return
        fi
    done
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

# serves_cmake_by_folder COMMAND: as builds reach CUDPP's own package, which lies beside its libraries.
serves_cmake_by_folder() {
    unset CMAKE_PREFIX_PATH
    cmake_builds <<END && cmake/build/user
set(cudpp_DIR "$libdir" CACHE PATH "")
$1
add_executable(user ../cudpp-user.c)
target_link_libraries(user cudpp cudpp_hash)
END
}

# serves_cmake_variables PACKAGE
serves_cmake_variables() {
    cmake_builds <<END && cmake/build/user
find_package($1 REQUIRED)
if(NOT EXISTS "\${$1_INCLUDE_DIR}/cudpp.h" OR NOT TARGET "\${$1_LIBRARY}")
    message(FATAL_ERROR "The singular names give \${$1_INCLUDE_DIR} and \${$1_LIBRARY}")
endif()
add_executable(user ../cudpp-user.c)
target_link_libraries(user \${$1_LIBRARIES})
END
}

check "pkg-config has version 2.3 of cudpp" pkg-config --print-errors --exists 'cudpp = 2.3.0'
check_if "$libdir/libcudpp.so" "the shared libraries link in either order" links_shared
check_if "$libdir/libcudpp.so" "a program that names CUDPP's own libraries runs" serves_old_binaries
check_if "$libdir/libcudpp.a" "the static libraries link in either order" links_static
check "they link by the names of CUDPP's 64-bit and debug builds" links_by_other_names
check_with cmake "find_package(cudpp) gives its targets" serves_cmake
check_with cmake "cudpp_DIR may be the libraries' folder" \
    serves_cmake_by_folder 'find_package(cudpp 2.2 REQUIRED NO_SYSTEM_ENVIRONMENT_PATH)'
check_with cmake "cudpp-targets.cmake can be included from there" \
    serves_cmake_by_folder "include(\"$libdir/cudpp-targets.cmake\")"
check_with cmake "cudpp_LIBRARIES links" serves_cmake_variables cudpp
check_with cmake "CUDPP_LIBRARIES links" serves_cmake_variables CUDPP
done_testing
