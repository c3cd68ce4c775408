#!/bin/sh
# quickstart in a copy of the sources that its user has configured too, and with any input.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

unset PARPRIM_BUILD_DIR PARPRIM_CONFIGURE_FLAGS
tree=$scratch/tree
flags="--without-cuda --without-mpi CC='$CC' CFLAGS=-O0 --disable-static"

configure_in_tree() {
    make -s -C "${abs_top_builddir:?}" distdir distdir="$tree" && cd "$tree" &&
        eval "./configure --quiet $flags"
}

# counts ARGUMENT: the demo finds the 10 bytes of the sample.
counts() {
    "$tree/quickstart" demo "$1" >"$scratch/counted" && grep -x 'bytes  *10' "$scratch/counted"
}

uses_that_build() {
    counts sample && [ -x "$tree/examples/ngrams" ] && [ ! -e "$tree/build" ]
}

reads_a_pipe() {
    printf 0123456789 | counts "$1"
}

reads_any_name() {
    for name in --help -- '-x y' "it's \"\$(false)\" *" 'back\cslash' "$(printf 'two\nlines')"; do
        cp sample "./$name" && counts "$name" || return
    done
}

names_a_missing_file() {
    ! "$tree/quickstart" demo 'a\cb' 2>said && grep -F "cannot read 'a\\cb'" said
}

checks() {
    MAKEFLAGS='TESTS=tests/packaging/build/gpu-targets.sh check_PROGRAMS= check_LTLIBRARIES=' \
        "$tree/quickstart" check >said && grep '^PASS: tests/packaging/build/gpu-targets' said
}

# By now the tree holds objects, which another build must neither take nor change.
builds_elsewhere() {
    export PARPRIM_BUILD_DIR="$scratch/elsewhere" PARPRIM_CONFIGURE_FLAGS="$flags"
    touch before && counts sample && [ -f "$PARPRIM_BUILD_DIR/libppcore.a" ] &&
        ! find "$tree" -type f -newer before | grep . || return
    touch before && counts sample && ! find "$PARPRIM_BUILD_DIR" -name '*.o' -newer before | grep .
}

cd "$scratch" && printf 0123456789 >sample || exit
check "./configure in the source tree" configure_in_tree
check "the demo then uses that build" uses_that_build
check "it reads a pipe as -" reads_a_pipe -
check "it reads a pipe as /dev/stdin" reads_a_pipe /dev/stdin
check "it reads a file of any name" reads_any_name
check "it names a missing file as it was given" names_a_missing_file
check "check uses that build too" checks
check "with settings of its own it builds elsewhere, once" builds_elsewhere
done_testing
