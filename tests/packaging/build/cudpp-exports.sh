#!/bin/sh
# The CUDPP libraries export what their headers declare, the hash functions' C++ names, and nothing
# else. The headers are valid in old and new C and C++.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

if [ "${HAVE_CUDPP:?}" = 0 ]; then
    echo "1..0 # SKIP this build has no CUDPP layer"
    exit
fi
libs=${abs_top_builddir:?}/.libs
include=$abs_top_srcdir/include

declared() {
    sed -n 's/^CUDPPResult \(cudpp[A-Za-z]*\)(.*/\1/p' "$include/$1.h"
}

# The compiler supplies the C++ names, from the declarations without their C linkage.
mangled() {
    {
        sed 's/extern "C"/extern "C++"/' "$include/cudpp_hash.h"
        declared cudpp_hash | sed 's/.*/auto \&use_& = &;/'
    } | $CXX -std=c++11 -I"$include" -I"$abs_top_builddir/include" -xc++ -c - -o "$scratch/names.o" &&
        $NM -u "$scratch/names.o" | awk '$2 ~ /^_Z/ { print $2 }'
}

declared cudpp | sort >"$scratch/cudpp"
{ declared cudpp_hash && mangled && echo CUDPP_HASH_KEY_NOT_FOUND; } | sort >"$scratch/cudpp_hash"

# exports NAME COUNT SUFFIX NM-OPTION. AddressSanitizer adds a name for exported data, and gold
# those of the segments' ends.
exports() {
    [ "$(wc -l <"$scratch/$1")" -eq "$2" ] &&
        $NM "$4" --defined-only "$libs/lib$1.$3" |
        awk 'NF == 3 && $3 !~ /^(__odr_asan|(__bss_start|_edata|_end)$)/ { print $3 }' |
        sort | diff -u "$scratch/$1" -
}

# compiles COMPILER LANGUAGE STANDARD...
compiles() {
    compiler=$1 language=$2
    shift 2
    for standard in "$@"; do
        $compiler -x "$language" -std="$standard" -pedantic -Wall -Wextra -Wundef -Werror \
            -I"$abs_top_builddir/include" -fsyntax-only "$include/cudpp/cudpp_hash.h" || return
    done
}

check_if "$libs/libcudpp.so" "libcudpp.so's exports" exports cudpp 29 so -D
check_if "$libs/libcudpp.a" "libcudpp.a's exports" exports cudpp 29 a -g
check_if "$libs/libcudpp_hash.so" "libcudpp_hash.so's exports" exports cudpp_hash 17 so -D
check_if "$libs/libcudpp_hash.a" "libcudpp_hash.a's exports" exports cudpp_hash 17 a -g
check "the headers are valid C" compiles "$CC" c c89 c11
check "the headers are valid C++" compiles "$CXX" c++ c++98 c++17
done_testing
