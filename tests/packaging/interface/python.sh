#!/bin/sh
# The Python package, installed in each way outside the source tree: its tests, and the examples.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

: "${PYTHON:=python3}" "${abs_top_builddir:?}"
examples=$abs_top_srcdir/examples/python
export PYTHONDONTWRITEBYTECODE=1
unset LD_LIBRARY_PATH
cd "$scratch" || exit

# install FOLDER WHAT: from here on, Python finds the package in FOLDER.
install() {
    export PYTHONPATH="$scratch/$1"
    "$PYTHON" -m pip install --no-index --no-build-isolation --no-cache-dir --target "$PYTHONPATH" "$2"
}

# prints TEXT COMMAND...
prints() {
    echo "$1" >expected
    shift
    "$@" >actual && diff -u expected actual
}

ranks() {
    prints '4 2 1 3 0 5' "$PYTHON" "$examples/$1" 2.5 0 -7 -0 -inf nan
}

loads_library_from() {
    "$PYTHON" -c 'import parprim; print(open("/proc/self/maps").read())' | grep -F "$1/libparprim.so.1"
}

wheel_installs() {
    install wheel "$abs_top_builddir"/wheel/parprim-*-cp311-abi3-*.whl &&
        loads_library_from "$scratch/wheel/parprim" && ls wheel/parprim/py.typed wheel/parprim/_c.pyi &&
        find wheel -name COPYING | grep . &&
        { [ "${HAVE_CUDA:?}" = 0 ] || find wheel -name LICENSE-NVIDIA | grep .; }
}

numpy_example_works() {
    ranks on_numpy.py && prints '' "$PYTHON" "$examples/on_numpy.py" &&
        ! PARPRIM_THREADS=nonsense "$PYTHON" "$examples/on_numpy.py" 1 2>said &&
        grep 'parprim_context_create.*PARPRIM_THREADS' said
}

manuals_samples_run() {
    awk '/^```$/ { inside = 0 } inside; /^```python$/ { getline; inside = /numpy/; if (inside) print }' \
        "$abs_top_srcdir/doc/python.md" >samples.py && grep -c assert samples.py && "$PYTHON" samples.py
}

tests_pass() {
    cp -R "$abs_top_srcdir/python/tests" tests && "$PYTHON" -m pytest -q -p no:cacheprovider tests
}

# A staged C library, and a repository with the package's source where parprim's has it.
stage() {
    "${MAKE:-make}" -C "$abs_top_builddir" DESTDIR="$scratch/root" install-libLTLIBRARIES \
        install-includeHEADERS install-pkgincludeHEADERS install-nodist_pkgconfigDATA &&
        git init checkout && cp -R "$abs_top_srcdir/python" checkout && chmod -R u+w checkout &&
        git -C checkout add . &&
        git -C checkout -c user.name=test -c user.email=test@parprim.invalid commit -m source
}

# builds_from FOLDER WHAT
builds_from() {
    library=$(find "$scratch/root" -name libparprim.so.1)
    export PKG_CONFIG_SYSROOT_DIR="$scratch/root" PKG_CONFIG_PATH="${library%/*}/pkgconfig"
    install "$@" && loads_library_from "${library%/*}" && ranks on_numpy.py
}

names_the_missing_library() {
    ! PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$scratch install none ./checkout/python >said 2>&1 &&
        grep 'Install the C library first' said
}

check "the wheel installs, with its own library" wheel_installs
export PYTHONPATH="$scratch/wheel"
check "the package's tests" tests_pass
tail -n 1 "$scratch/tap-output" | sed 's/^/# /' # how many passed and were skipped
check "the example on NumPy" numpy_example_works
check "the manual's samples on NumPy" manuals_samples_run
if [ "$HAVE_CUDA" != 0 ] && "$PYTHON" -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null; then
    check "the example on PyTorch" ranks on_torch.py
else
    skip "the example on PyTorch" "it needs a build with CUDA, PyTorch and a GPU"
fi
check "the C library is staged" stage
check "pip installs from a git URL" builds_from url "git+file://$scratch/checkout#subdirectory=python"
check "pip installs from a checkout" builds_from folder ./checkout/python
check "pip says when the C library is missing" names_the_missing_library
done_testing
