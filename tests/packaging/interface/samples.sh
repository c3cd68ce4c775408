#!/bin/sh
# Every C block of the README and the manual compiles. A block is one of these:
# - a program, with a main(). It runs on the CPU and on a GPU, and must print a line for each of its
#   comments "prints TEXT";
# - a step, with such comments but no main(). It runs likewise, pasted into the tutorial's program;
# - a fragment, which is compiled as a function's body after sample-prelude.h.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

cd "$abs_top_srcdir" || exit
flags="-std=c11 -pedantic -Wall -Wextra -Wconversion -Werror -Iinclude ${MPI_CPPFLAGS-} ${CUDA_CPPFLAGS-}"
libraries=${abs_top_builddir:?}/.libs
step_mark='A step goes here'

# Writes each block to a file named after its page and line, and lists calls in other blocks.
awk -v directory="$scratch" '
    /^```fortran/, /^```$/ { next } # fortran.sh runs that one
    /^ *```/ {
        close(file)
        fenced = !fenced
        name = FILENAME ":" FNR ".c"
        sub(/.*\//, "", name)
        file = fenced && $1 == "```c" ? directory "/" name : ""
        next
    }
    file != "" { print > file; next }
    (fenced || /^    /) && /(parprim_[a-z0-9_]+|cudpp[A-Z][A-Za-z]+)\(/ { print FILENAME ":" FNR ": " $0 }
' README.md doc/*.md >"$scratch/unmarked" || exit

compiles() {
    {
        grep '^#include' "$1"
        echo '#include "tests/packaging/interface/sample-prelude.h"'
        echo 'void sample(void) {'
        grep -v '^#include' "$1"
        echo '}'
    } | $CC $flags -I. -fsyntax-only -xc -
}

# library NAME: the linker's arguments for it. libtool would take longer than all else together.
library() {
    if [ -e "$libraries/$1.so" ]; then
        echo "$libraries/$1.so -Wl,-rpath,$libraries"
    else
        echo "$libraries/$1.a ${CUDA_SYSTEM_LIBS-} -pthread -lm"
    fi
}

is_program() { grep -q '^int main' "$1"; }
uses_mpi() { grep -q '<parprim/mpi.h>' "$1"; }
uses_cuda() { grep -q '<cuda_runtime_api.h>' "$1"; }

whole_program() {
    if is_program "$1"; then
        cat "$1"
    else
        grep '^#include' "$1"
        grep -v '^#include' "$1" >"$scratch/step"
        sed "/$step_mark/r $scratch/step" "$(grep -l "$step_mark" "$scratch"/tutorial.md:*.c)"
    fi
}

# builds SAMPLE: as SAMPLE.out.
builds() {
    libs=$(library libparprim)
    ! uses_mpi "$1" || libs="$(library libparprim-mpi) $libs ${MPI_LIBS-}"
    ! uses_cuda "$1" || libs="$libs ${CUDART_LIBS-}"
    whole_program "$1" | $CC $CFLAGS $flags -xc - -xnone ${LDFLAGS-} $libs -o "$1.out"
}

# runs_on DEVICE SAMPLE
runs_on() {
    launcher=
    if uses_mpi "$2"; then
        # shellcheck source=tests/mpi/environment.sh
        . tests/mpi/environment.sh
        launcher="$MPIEXEC -n 2"
    fi
    sed -n 's|.*/\* prints \(.*\) \*/.*|\1|p' "$2" >"$scratch/expected"
    PARPRIM_DEVICE=$1 $launcher "$2.out" </dev/null >"$scratch/actual" &&
        diff -u "$scratch/expected" "$scratch/actual"
}

# A program of its own decides this, so that a fault in a sample cannot pass for a missing GPU.
has_gpu() {
    echo '#include <parprim.h>
int main(void) { int count; return parprim_gpu_count(&count) != PARPRIM_OK; }' >"$scratch/probe"
    builds "$scratch/probe" && "$scratch/probe.out"
}

# check_runs NAME SAMPLE
check_runs() {
    check "$1 builds" builds "$2"
    if uses_mpi "$2" && [ -z "${MPIEXEC-}" ]; then
        skip "$1 runs" "configure found no mpiexec"
        return
    fi
    uses_cuda "$2" || check "$1 runs on the CPU" runs_on host "$2"
    if $gpu_expected; then
        check "$1 runs on a GPU" runs_on 0 "$2"
    else
        skip "$1 runs on a GPU" "no GPU"
    fi
}

families_open_with_programs() {
    for page in scan reduce select elementwise sort table group map text coding linear list random mpi; do
        line=$(grep -n -m 1 '^```' "doc/$page.md") && is_program "$scratch/$page.md:${line%%:*}.c" &&
            grep -q '/\* prints ' "$scratch/$page.md:${line%%:*}.c" || echo "$page.md does not"
    done | awk '{ print } END { exit NR > 0 }'
}

notices_wrong_output() {
    echo 'print((uint32_t[]){1, 2}, 2); /* prints 1 2 */' >"$scratch/right"
    builds "$scratch/right" && runs_on host "$scratch/right" &&
        echo '/* prints 1 3 */' >"$scratch/right" && ! runs_on host "$scratch/right"
}

all_are_marked() {
    ! grep . "$scratch/unmarked" && grep '^int main' "$scratch"/README.md:*.c
}

# notices SED-COMMAND: a right call compiles, and no longer does after that change.
notices() {
    echo 'parprim_plan_scan(context, &plan, PARPRIM_I32, PARPRIM_SUM, count, 0);' >"$scratch/right"
    sed "$1" "$scratch/right" >"$scratch/wrong"
    compiles "$scratch/right" && ! compiles "$scratch/wrong"
}

gpu_expected=false
if [ "${PARPRIM_REQUIRE_GPU:-0}" = 1 ] || has_gpu; then gpu_expected=true; fi

for sample in "$scratch"/*.c; do
    name=$(basename "$sample" .c)
    if [ "${HAVE_MPI:?}" = 0 ] && uses_mpi "$sample"; then
        skip "$name compiles" "this build has no MPI"
    elif [ "${HAVE_CUDA:?}" = 0 ] && uses_cuda "$sample"; then
        skip "$name compiles" "this build has no CUDA"
    elif is_program "$sample" || grep -q '/\* prints ' "$sample"; then
        check_runs "$name" "$sample"
    elif grep -q '^TEST(' "$sample"; then
        check "$name compiles" $CC $flags -I. -fsyntax-only "$sample"
    else
        check "$name compiles" compiles "$sample"
    fi
done
check "all calls are in C blocks, and the README has a program" all_are_marked
check "each family's page opens with a program" families_open_with_programs
check "wrong output is noticed" notices_wrong_output
check "an unknown function is noticed" notices 's/plan_scan/plan_scam/'
check "a missing argument is noticed" notices 's/, 0)/)/'
check "a wrong pointer is noticed" notices 's/&plan/plan/'
check "swapped enums are noticed" notices 's/PARPRIM_I32, PARPRIM_SUM/PARPRIM_SUM, PARPRIM_I32/'
done_testing
