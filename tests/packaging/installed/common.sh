# shellcheck shell=sh
# What the tests of an installed parprim share. They find it as a user's build does, by pkg-config
# and CMake, and work in an empty directory. They need no build tree.

abs_top_srcdir=$(CDPATH='' cd -P -- "$(dirname -- "$0")/../../.." && pwd)
# shellcheck source=tests/support/tap.sh
. "$abs_top_srcdir/tests/support/tap.sh"
: "${CC:=cc}" "${CXX:=c++}" "${CFLAGS:=}" "${FC:=gfortran}"

pkg-config --print-errors --exists parprim || exit
libdir=$(PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 pkg-config --libs-only-L parprim | sed 's/^-L//; s/ *$//')
if [ ! -e "$libdir/libparprim.so" ] && [ ! -e "$libdir/libparprim.a" ]; then
    echo "Bail out! pkg-config names $libdir, which has no libparprim"
    exit 1
fi
cd "$scratch" && cp "$abs_top_srcdir"/examples/*.[ch] "$abs_top_srcdir"/tests/packaging/installed/*-user.* . || exit

shared_flags() {
    pkg-config --cflags --libs "$1"
}

# Our libraries alone are linked statically, so the program can still load the NVIDIA driver.
static_flags() {
    pkg-config --cflags --libs --static "$1" | sed -E 's/(^| )-l((parprim|cudpp)[-_a-z]*)/\1-l:lib\2.a/g'
}

# Some versions of pkg-config leave a DESTDIR out of variables.
fortran_module() {
    path=$(pkg-config --variable=fortran_module "$1") &&
        echo "${PKG_CONFIG_SYSROOT_DIR-}${path#"${PKG_CONFIG_SYSROOT_DIR-}"}"
}

# needs PROGRAM LIBRARY
needs() {
    readelf -d "$1" | grep "NEEDED.*\[$2\.so\.[0-9]"
}

# cmake_builds <BODY: makes cmake/build/user, from a project with that body and the sources in "..".
cmake_builds() {
    rm -rf cmake && mkdir cmake &&
        { printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(user C)' && cat; } \
            >cmake/CMakeLists.txt &&
        cmake -S cmake -B cmake/build && cmake --build cmake/build
}

# check_with PROGRAM NAME COMMAND...: skips the check where PROGRAM is not installed.
check_with() {
    if command -v "$1" >/dev/null; then
        shift
        check "$@"
    else
        skip "$2" "there is no ${1:-compiler for it}"
    fi
}
