#!/bin/sh
# The Python examples give the right answers, and pass on parprim's messages.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

: "${PYTHON:=python3}"
examples=$abs_top_srcdir/examples
libs=${abs_top_builddir:?}/.libs
if [ ! -e "$libs/libparprim.so" ]; then
    echo "1..0 # SKIP this build has no shared library"
    exit
fi
export LD_LIBRARY_PATH="$libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" PYTHONDONTWRITEBYTECODE=1

# prints TEXT COMMAND...
prints() {
    echo "$1" >"$scratch/expected"
    shift
    "$@" >"$scratch/actual" && diff -u "$scratch/expected" "$scratch/actual"
}

# complains_of VARIABLE COMMAND...: fails with the library's message when VARIABLE is nonsense.
complains_of() {
    variable=$1
    shift
    ! env "$variable=nonsense" "$@" 2>"$scratch/said" &&
        grep "parprim_context_create.*$variable" "$scratch/said"
}

ranks() {
    prints '4 2 1 3 0 5' "$PYTHON" "$examples/python/$1" 2.5 0 -7 -0 -inf nan
}

numpy_works() {
    ranks on_numpy.py && prints '' "$PYTHON" "$examples/python/on_numpy.py" &&
        complains_of PARPRIM_THREADS "$PYTHON" "$examples/python/on_numpy.py" 1
}

python_runs() {
    "$PYTHON" -c "$1" >/dev/null 2>&1
}

if python_runs 'import numpy'; then
    check "Python on NumPy arrays" numpy_works
else
    skip "Python on NumPy arrays" "no $PYTHON with NumPy"
fi
if [ "${HAVE_CUDA:?}" = 0 ]; then
    skip "Python on PyTorch's GPU memory" "this build has no CUDA"
elif python_runs 'import torch; assert torch.cuda.is_available()'; then
    check "Python on PyTorch's GPU memory" ranks on_torch.py
else
    skip "Python on PyTorch's GPU memory" "no $PYTHON with PyTorch and a GPU"
fi
done_testing
