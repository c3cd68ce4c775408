#!/bin/sh
# The Fortran modules have all that the headers declare, and their calls give the right results.
# shellcheck disable=SC2086 # FC and flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

: "${FC:=gfortran}" "${CC:=cc}"
strict='-std=f2008 -pedantic -Wall -Wextra -Werror'
modules=${abs_top_builddir:?}/fortran
libs=$abs_top_builddir/.libs
export LD_LIBRARY_PATH="$libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
cd "$scratch" || exit

generate() {
    ${AM_TAP_AWK:-awk} -v template="$abs_top_srcdir/fortran/parprim.f90.in" \
        -f "$abs_top_srcdir/fortran/module.awk" "$abs_top_srcdir/include/parprim/base.h" "$@"
}

# Each line is a word of the message, and a header.
refuses_the_unknown() {
    while read -r word declaration; do
        printf '\n%s\n' "$declaration" >new.h
        echo "$declaration"
        ! generate new.h >new.f90 2>said && grep "^new.h:2: no Fortran for .*$word" said || return
    done <<'END'
long PARPRIM_API parprim_status parprim_new(long x);
\.\.\. PARPRIM_API parprim_status parprim_new(int x, ...);
x\[3\] PARPRIM_API parprim_status parprim_new(int x[3]);
out PARPRIM_API parprim_status parprim_new(double *out);
buffer PARPRIM_API parprim_status parprim_new(char *buffer);
result PARPRIM_API parprim_plan *parprim_new(void);
parprim_count PARPRIM_API extern int parprim_count;
parprim_new PARPRIM_API parprim_status parprim_new(void)
parprim_new static inline int parprim_new(void) { return 1; }
union typedef union parprim_new { int a; } parprim_new;
bits typedef struct parprim_new { int bits : 3; } parprim_new;
PARPRIM_NEW enum { PARPRIM_NEW };
PARPRIM_NEW enum { PARPRIM_NEW = 1 << 4 };
PARPRIM_NEW enum { PARPRIM_NEW = 0x80000000 };
PARPRIM_NEW #define PARPRIM_NEW 1.5
parprim_plan enum { PARPRIM_PLAN = 1 };
END
}

takes_crlf() {
    header=$abs_top_srcdir/include/parprim/sort.h
    sed 's/$/\r/' "$header" >crlf.h && generate crlf.h >crlf.f90 && generate "$header" | cmp - crlf.f90
}

# has_all_functions MODULE LIBRARY: the module calls each export, from a wrapper of the same name.
has_all_functions() {
    nm -D --defined-only "$libs/$2" | sed -n 's/.* T \(parprim_[a-z0-9_]*\).*/\1/p' | sort >exported
    nm -u "$1.o" | sed -n 's/.* \(parprim_.*\)/\1/p' | sort | diff exported - &&
        { sed "s/^/use $1, only: /" exported && echo end; } >functions.f90 &&
        [ -s exported ] && $FC -fsyntax-only functions.f90
}

# The C compiler lists the enumerators, numeric macros and structures, and says what they are.
has_all_constants() {
    set -- -I"$abs_top_srcdir/include" -include parprim.h
    $CC "$@" -E -dD -xc /dev/null >preprocessed || return
    {
        grep -v '^#' preprocessed | grep -ow 'PARPRIM_[A-Z0-9_]*'
        sed -n 's/^#define \(PARPRIM_[A-Z0-9_]*\) [-0-9].*/\1/p' preprocessed
    } | sort -u >constants
    sed -n 's/^typedef struct \(parprim_[a-z_]*\) {/\1/p' preprocessed >structures
    {
        echo 'int main(void) {'
        sed 's/.*/printf("& %d\\n", &);/' constants
        sed 's/.*/printf("& %zu\\n", sizeof(&));/' structures
        echo '}'
    } >constants.c
    {
        printf '%s\n' 'use iso_c_binding' 'use parprim' 'implicit none'
        sed 's/.*/type(&) :: a_&/' structures
        sed 's/.*/print 1, "&", &/' constants
        sed 's/.*/print 1, "&", c_sizeof(a_&)/' structures
        printf '%s\n' '1 format (a, 1x, i0)' end
    } >constants.f90
    $CC "$@" -include stdio.h constants.c -o in-c && ./in-c >expected &&
        grep -x 'PARPRIM_DEVICE_AUTO -2' expected && grep '^parprim_aggregate' expected &&
        $FC constants.f90 -o in-fortran && ./in-fortran | diff expected -
}

refuses_a_wrong_handle() {
    printf '%s\n' 'use parprim' 'type(parprim_table) :: table' 'print *, parprim_table_destroy(table)' \
        end >handle.f90
    $FC -fsyntax-only handle.f90 && sed -i s/table_destroy/plan_destroy/ handle.f90 &&
        ! $FC -fsyntax-only handle.f90
}

# builds PROGRAM SOURCE
builds() {
    $FC $strict -O2 "$abs_top_srcdir/$2" parprim.o -L"$libs" -lparprim -o "$1"
}

works_on_host() {
    builds families tests/packaging/interface/families.f90 && ./families host
}

example_works() {
    builds scan examples/scan.f90 && [ "$(./scan)" = '3 4 8 9 14 23 25 31' ] &&
        ! PARPRIM_DEVICE=nonsense ./scan 2>said && grep 'parprim_context_create.*PARPRIM_DEVICE' said
}

sample_works() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```fortran/,/^```$/{/^```/!p}' "$abs_top_srcdir/doc/languages.md" >sample.f90 &&
        $FC $strict sample.f90 parprim.o -L"$libs" -lparprim -o sample && ./sample >said && [ ! -s said ]
}

mpi_is_whole() {
    $FC $strict -c "$modules/parprim_mpi.f90" && has_all_functions parprim_mpi libparprim-mpi.so
}

check "the generator refuses what it cannot translate" refuses_the_unknown
check "it takes CRLF" takes_crlf
if ! $FC --version >/dev/null 2>&1; then
    skip "the modules" "no $FC"
elif [ ! -e "$libs/libparprim.so" ]; then
    skip "the modules" "this build has no shared library"
else
    check "the module compiles without warnings" $FC $strict -c "$modules/parprim.f90"
    check "it has every exported function" has_all_functions parprim libparprim.so
    check "it has C's constants and sizes of structures" has_all_constants
    check "a table for a plan does not compile" refuses_a_wrong_handle
    check "the example works, and passes on parprim's messages" example_works
    check "the sample in the manual works" sample_works
    check "each family on the CPU" works_on_host
    ./families gpu >on-gpu 2>&1
    status=$?
    if [ $status = 77 ] && [ "${PARPRIM_REQUIRE_GPU:-0}" != 1 ]; then
        skip "each family on a GPU" "there is none"
    else
        check "each family on a GPU" sh -c "cat on-gpu; exit $status"
    fi
    check_if "$libs/libparprim-mpi.so" "the MPI module has every exported function" mpi_is_whole
fi
done_testing
