#!/bin/sh
# Each public header compiles alone as C99 and as C++11, and C++ sees the exported names.
# tests/build/ compares the exports with the declarations.
# shellcheck disable=SC2086 # flags are lists of words
set -u
# shellcheck source=tests/build/tap.sh
. "${abs_top_srcdir:?}/tests/build/tap.sh"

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
done_testing
