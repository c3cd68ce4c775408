#!/bin/sh
# Every C block of the README and the manual compiles. A block with a main() also runs, and must
# print what its comment "prints TEXT" says. Any other is a function's body, after sample-prelude.h.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

cd "$abs_top_srcdir" || exit
flags="-std=c11 -pedantic -Wall -Wextra -Wconversion -Werror -Iinclude ${MPI_CPPFLAGS-}"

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

runs() {
    sed -n 's|.*/\* prints \(.*\) \*/.*|\1|p' "$1" >"$scratch/expected"
    $CC $CFLAGS $flags -c "$1" -o "$scratch/program.o" && cd "${abs_top_builddir:?}" &&
        ./libtool --tag=CC --mode=link $CC $CFLAGS -no-install "$scratch/program.o" libparprim.la \
            -o "$scratch/program" &&
        "$scratch/program" >"$scratch/actual" && diff -u "$scratch/expected" "$scratch/actual"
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

for sample in "$scratch"/*.c; do
    name=$(basename "$sample" .c)
    if [ "${HAVE_MPI:?}" = 0 ] && grep -q '<parprim/mpi.h>' "$sample"; then
        skip "$name compiles" "this build has no MPI"
    elif grep -q '^int main' "$sample"; then
        check "$name runs" runs "$sample"
    elif grep -q '^TEST(' "$sample"; then
        check "$name compiles" $CC $flags -I. -fsyntax-only "$sample"
    else
        check "$name compiles" compiles "$sample"
    fi
done
check "all calls are in C blocks, and the README has a program" all_are_marked
check "an unknown function is noticed" notices 's/plan_scan/plan_scam/'
check "a missing argument is noticed" notices 's/, 0)/)/'
check "a wrong pointer is noticed" notices 's/&plan/plan/'
check "swapped enums are noticed" notices 's/PARPRIM_I32, PARPRIM_SUM/PARPRIM_SUM, PARPRIM_I32/'
done_testing
