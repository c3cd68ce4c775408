#!/bin/sh
# The installed libparprim-mpi serves a program on two ranks, by mpicc and pkg-config or by CMake.
# shellcheck disable=SC2046,SC2086 # flags are lists of words
set -u
# shellcheck source=tests/packaging/installed/common.sh
. "$(dirname -- "$0")/common.sh"
# shellcheck source=tests/mpi/environment.sh
. "$abs_top_srcdir/tests/mpi/environment.sh"

: "${MPICC=mpicc}" "${MPIEXEC=mpiexec}"
if [ -z "$MPICC" ] || [ -z "$MPIEXEC" ]; then
    echo "1..0 # SKIP configure found no mpicc and mpiexec"
    exit
fi

runs() {
    $MPIEXEC -n 2 "$1" </dev/null
}

links_shared() {
    $MPICC $CFLAGS mpi-user.c $(shared_flags parprim-mpi) && runs ./a.out && needs a.out libparprim-mpi
}

links_static() {
    $MPICC $CFLAGS mpi-user.c $(static_flags parprim-mpi) && runs ./a.out
}

serves_fortran() {
    if [ -e "$libdir/libparprim-mpi.so" ]; then flags=shared_flags; else flags=static_flags; fi
    $MPIFC "$(fortran_module parprim)" "$(fortran_module parprim-mpi)" mpi-user.f90 $($flags parprim-mpi) &&
        runs ./a.out
}

serves_cmake() {
    cmake_builds <<END && runs cmake/build/user
set(MPI_C_COMPILER "$(command -v "$MPICC")")
find_package(parprim REQUIRED COMPONENTS mpi)
if(NOT EXISTS "\${parprim_MPI_FORTRAN_MODULE}")
    message(FATAL_ERROR "parprim_MPI_FORTRAN_MODULE is \${parprim_MPI_FORTRAN_MODULE}")
endif()
add_executable(user ../mpi-user.c)
target_link_libraries(user parprim::mpi)
END
}

check "pkg-config has parprim-mpi" pkg-config --print-errors --exists parprim-mpi
check_if "$libdir/libparprim-mpi.so" "a program works with the shared libraries" links_shared
check_if "$libdir/libparprim-mpi.a" "a program works with the static libraries" links_static
# The wrapper beside mpicc is of the same MPI. It may be there without its compiler.
: "${MPIFC:=$(echo "$MPICC" | sed -n 's/mpicc/mpifort/p')}"
if [ -n "$MPIFC" ] && $MPIFC --version >/dev/null 2>&1; then
    check "a Fortran program works" serves_fortran
else
    skip "a Fortran program works" "there is no working mpifort"
fi
check_with cmake "find_package(parprim) has the component mpi" serves_cmake
done_testing
