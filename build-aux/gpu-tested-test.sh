#!/bin/sh
# The last line of `make check`, from made-up logs.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

cd "$scratch" || exit
echo 'ok 1 - host: stand-in: a gpu: that is not real' >host
printf '%s\n' 'ok 1 - gpu: a' 'ok 2 - 3 ranks, gpu: b' 'PASS: test 1 - gpu: a' >passed
printf '%s\n' 'not ok 1 - gpu: a' 'ok 2 - gpu: b # SKIP PARPRIM_TEST_QUICK is set' >failed
echo 'ok 1 - gpu: a # SKIP no GPU' >absent

# says TEXT BACKEND HAVE_CUDA LOG...
says() {
    text=$1 backend=$2
    shift 2
    PARPRIM_TEST_BACKEND=$backend "$abs_top_srcdir/build-aux/gpu-tested" "$@" | grep -F "$text"
}

check "cases that ran" says 'was tested. Of its cases, 2 passed, 1 failed, 1 skipped' '' 1 host passed failed
check "a build without CUDA" says 'NOT tested: parprim was built without CUDA' '' 0 host absent
check "no GPU" says 'NOT tested: no GPU or driver was found' '' 1 host absent
check "the CPU's half alone" says 'NOT tested: PARPRIM_TEST_BACKEND is host' host 1 host
check "no case passed" says 'NOT tested: of its cases, 0 passed, 1 failed, 1 skipped' gpu 1 failed
check "no case ran" says 'NOT tested: of its cases, 0 passed, 0 failed, 0 skipped' '' 1 host
done_testing
