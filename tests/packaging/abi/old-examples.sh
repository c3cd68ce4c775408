#!/bin/sh
# The C examples of release 1.0.0, built against its headers, run on this build's shared library and
# pass that release's tests of them. All three come from git's history.
# shellcheck disable=SC2086 # CC and CFLAGS are lists of words
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

release=8911b3e
libraries=${abs_top_builddir:?}/.libs

# With PARPRIM_HISTORY, a copy of the sources names the checkout that it came from. That must have the release.
history=${PARPRIM_HISTORY:-$abs_top_srcdir}

builds() {
    git -C "$history" archive "$release" examples include | tar -x -C "$scratch" && cd "$scratch" &&
        grep -x '#define PARPRIM_VERSION_MINOR 0' include/parprim/base.h || return
    for file in examples/[0-9]*.c; do
        name=${file#examples/*-}
        $CC $CFLAGS -pthread -Iinclude "$file" -o "examples/${name%.c}" "$libraries/libparprim.so" || return
    done
}

pass_their_tests() {
    cd "$scratch" && LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} sh examples/examples-test.sh
}

if [ ! -e "$libraries/libparprim.so" ]; then
    skip "the examples of 1.0.0" "this build has no shared library"
elif [ -z "${PARPRIM_HISTORY-}" ] && ! git -C "$history" cat-file -e "$release:./examples" 2>/dev/null; then
    skip "the examples of 1.0.0" "they need a git checkout with commit $release"
else
    check "the examples of 1.0.0 build against its headers" builds
    check "they pass its tests on this library" pass_their_tests
fi
done_testing
