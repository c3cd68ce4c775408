#!/bin/sh
# Each public header compiles alone as C99 and as C++11, and C++ sees the exported names.
# tests/packaging/build/ compares the exports with the declarations.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

flags='-pedantic -Wall -Wextra -Wundef -Wconversion -Wredundant-decls -Werror'

# compile COMPILER ARGUMENT...: of standard input.
compile() {
    "$@" $flags -I"$abs_top_srcdir/include" -I"${abs_top_builddir:?}/include" ${MPI_CPPFLAGS-} -
}

# The second #include tries the guard. The functions' addresses show their linkage.
stands_alone() {
    printf '#include <%s>\n' "$1" "$1" >"$scratch/user"
    echo 'int main(void) { return 0; }' >>"$scratch/user"
    compile $CC -xc -std=c99 -Wstrict-prototypes -fsyntax-only <"$scratch/user" || return

    sed -n 's/^PARPRIM_API .*[ *]\(parprim_[a-z0-9_]*\)(.*/\1/p' "$abs_top_srcdir/include/$1" |
        sort >"$scratch/declared"
    sed 's/.*/auto use_& = \&&;/' "$scratch/declared" | cat "$scratch/user" - |
        compile $CXX -xc++ -std=c++11 -c -o "$scratch/user.o" &&
        $NM -u "$scratch/user.o" | awk '/parprim/ { print $2 }' | sort | diff -u "$scratch/declared" -
}

for header in $(cd "$abs_top_srcdir/include" && echo parprim.h parprim/*.h cudpp.h cudpp_hash.h cudpp/*.h) \
    cudpp_config.h; do
    if [ "$header" = parprim/mpi.h ] && [ "${HAVE_MPI:?}" = 0 ]; then
        skip "$header" "this build has no MPI"
    else
        check "$header" stands_alone "$header"
    fi
done

# plans_with WIDTH CALL: compiles the call as C++, with WIDTH for the word "width" in it.
plans_with() {
    printf '#include <parprim.h>\nint f(parprim_context *c, parprim_plan **p) { return %s; }\n' "$2" |
        compile $CXX -xc++ -std=c++11 -fsyntax-only -Dwidth="$1"
}

needs_width() {
    plans_with 4 "$1" && plans_with 'sizeof(int)' "$1" && ! plans_with PARPRIM_U32 "$1"
}

# A call of each planner that takes a width, made from its declaration.
cat "$abs_top_srcdir"/include/parprim/*.h | tr -s ' \n' ' ' |
    grep -oE 'parprim_plan_[a-z_]+\(parprim_context[^)]*_bytes[^)]*\)' |
    sed -E 's/parprim_context [^,]*, [^,]*/c, p/; s/parprim_type key/PARPRIM_U32/
            s/size_t [a-z]+_bytes/width/; s/(size_t|unsigned) [a-z_]+/1/g' >"$scratch/calls"
check "the planners that take a width are found" grep -q parprim_plan_scatter "$scratch/calls"
while read -r call; do
    check "in C++, ${call%%(*} refuses a type for a width" needs_width "$call"
done <"$scratch/calls"

# has_type TYPE PARPRIM_TYPE COMPILER ARGUMENT...: a formula's arguments can be made of a TYPE.
has_type() {
    type=$1 expected=$2
    shift 2
    compile "$@" -fsyntax-only <<END
#include <parprim.h>
parprim_argument f(const $type *p) { return p ? PARPRIM_ARRAY(p, 1) : PARPRIM_SCALAR(*p); }
typedef char is_right[PARPRIM_TYPE_OF(*(const $type *)0) == $expected ? 1 : -1];
END
}

knows_types() {
    has_type float PARPRIM_F32 "$@" && has_type double PARPRIM_F64 "$@" &&
        has_type int8_t PARPRIM_I8 "$@" && has_type 'unsigned long long' PARPRIM_U64 "$@" &&
        ! has_type double PARPRIM_F32 "$@" && ! has_type void PARPRIM_U8 "$@"
}

check "in C, a formula's arguments know their types" knows_types $CC -xc -std=c99
check "in C++, a formula's arguments know their types" knows_types $CXX -xc++ -std=c++11
done_testing
