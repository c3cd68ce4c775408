#!/bin/sh
# The installed libparprim serves the examples, and programs in C++, Fortran and CUDA, by pkg-config
# or CMake.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/packaging/installed/common.sh
. "$(dirname -- "$0")/common.sh"

shared=$libdir/libparprim.so
static=$libdir/libparprim.a
# An installation without shared libraries is linked with --static.
if [ -e "$shared" ]; then usual_flags=shared_flags; else usual_flags=static_flags; fi

prints_sums() {
    sums=$("$@") && [ "$sums" = '3 4 8 9 14 23 25 31' ]
}

# examples_pass shared_flags|static_flags
examples_pass() {
    mkdir -p examples
    for example in 0*.c; do
        $CC $CFLAGS "$example" $($1 parprim) -o "examples/$(basename "${example#*-}" .c)" || return
    done
    "$abs_top_srcdir/examples/examples-test.sh"
}

links_shared() {
    examples_pass shared_flags && needs examples/scan libparprim
}

links_static() {
    examples_pass static_flags && ! needs examples/scan libparprim
}

links_wholly_static() {
    $CC $CFLAGS -static 01-scan.c $(pkg-config --cflags --libs --static parprim) &&
        prints_sums env PARPRIM_DEVICE=host ./a.out
}

serves_cxx() {
    cp 01-scan.c scan.cc && $CXX scan.cc $($usual_flags parprim) && prints_sums ./a.out
}

serves_fortran() {
    $FC "$(fortran_module parprim)" "$abs_top_srcdir/examples/scan.f90" $($usual_flags parprim) &&
        prints_sums ./a.out
}

# nvcc adds the program's own runtime last; the archive must also bear that coming first.
serves_cuda() {
    set -- "$NVCC" -ccbin "${CUDAHOSTCXX:-g++}"
    "$@" -c cuda-user.cu $(pkg-config --cflags parprim) &&
        "$@" cuda-user.o $($usual_flags parprim) && ./a.out || return
    [ -e "$static" ] || return 0
    "$@" cuda-user.o $(static_flags parprim) && ./a.out &&
        "$@" cuda-user.o -lcudart_static $(static_flags parprim) && ./a.out
}

# Without a GPU the example must say that there is none. Perl counts the same cloud.
serves_kernels() {
    "$NVCC" -ccbin "${CUDAHOSTCXX:-g++}" -std=c++14 "$abs_top_srcdir/examples/07-neighbours.cu" \
        $($usual_flags parprim) -o neighbours || return
    if ! ./neighbours 20000 >counted 2>error; then
        cat error
        [ "${PARPRIM_REQUIRE_GPU:-0}" != 1 ] && grep -q '^neighbours: parprim_context_create' error
        return
    fi
    perl -e '
        my ($random, $all, $most, %tally) = (1, 0, 0);
        for (1 .. 20000) {
            $random ^= $random << 13 & 0xffffffff;
            $random ^= $random >> 17;
            $random ^= $random << 5 & 0xffffffff;
            $tally{join " ", map { $random >> $_ & 63 } 8, 14, 20}++;
        }
        while (my ($voxel, $points) = each %tally) {
            my ($near, $x, $y, $z) = (-1, split " ", $voxel);
            $near += $tally{join " ", $x + $_ % 3 - 1, $y + int($_ / 3) % 3 - 1, $z + int($_ / 9) - 1} // 0
                for 0 .. 26;
            $all += $near * $points;
            $most = $near if $near > $most;
        }
        print "20000 points have $all neighbours in all, and at most $most each\n"' | cmp - counted
}

serves_cmake() {
    version=$(pkg-config --modversion parprim)
    cmake_builds <<END && prints_sums cmake/build/user || return
find_package(parprim $version EXACT REQUIRED)
find_package(parprim 1 REQUIRED)
add_executable(user ../01-scan.c)
target_link_libraries(user parprim::parprim)
if(NOT EXISTS "\${parprim_FORTRAN_MODULE}")
    message(FATAL_ERROR "parprim_FORTRAN_MODULE is \${parprim_FORTRAN_MODULE}")
endif()
if(EXISTS "$static")
    add_executable(static-user ../01-scan.c)
    target_link_libraries(static-user parprim::static)
endif()
foreach(request 0.9 1.999 2 "1;COMPONENTS;unheard-of")
    find_package(parprim \${request} QUIET)
    if(parprim_FOUND)
        message(FATAL_ERROR "A request for \${request} was accepted")
    endif()
endforeach()
END
    { [ ! -e "$shared" ] || needs cmake/build/user libparprim; } &&
        { [ ! -e "$static" ] || prints_sums cmake/build/static-user; } &&
        ! needs cmake/build/static-user libparprim
}

tool_works() {
    parprim info >report && grep -Fx "parprim $(pkg-config --modversion parprim)" report
}

check_if "$shared" "the examples work with the shared library" links_shared
check_if "$static" "the examples work with the static library" links_static
check_if "$static" "a wholly static program runs on the CPU" links_wholly_static
check_with "${CXX%% *}" "a C++ program works" serves_cxx
check_with "${FC%% *}" "a Fortran program works" serves_fortran
check_with "${NVCC-}" "a CUDA program works" serves_cuda
check_with "${NVCC-}" "a kernel of the user's looks keys up in a table" serves_kernels
check_with cmake "find_package(parprim) gives its targets, for its versions" serves_cmake
check "the tool reports this version" tool_works
done_testing
