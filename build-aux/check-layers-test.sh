#!/bin/sh
# check-layers, on a made-up tree with each kind of breach planted in turn.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

# plant FILE HEADER
plant() {
    mkdir -p "${1%/*}"
    case $2 in
    '<'*) echo "#  include $2" ;;
    *) echo "#include \"$2\" /* why */" ;;
    esac >>"$1"
}

# The families are `one` and `two`.
make_lawful_tree() {
    cd "$(mktemp -d "$scratch/tree.XXXXXX")" || return
    while read -r file header; do
        plant "$file" "$header"
    done <<'END'
lib/one/cuda.c kernels/one/part/one.h
lib/one/cuda.c lib/two/inner.h
lib/two/inner.h lib/core/plan.h
lib/core/plan.h lib/items/numbers.h
lib/items/numbers.h <parprim.h>
lib/cudpp/plan.c lib/core/sizes.h
lib/mpi/plan.c lib/items/numbers.h
kernels/one/one.cu kernels/block/load.cuh
kernels/block/load.cuh lib/items/numbers.h
tests/one/results.c tests/two/reference_floats.h
tests/runtime/stream.c tests/one/reference.h
bench/one/one.cu bench/harness/row.cuh
END
}

passes() {
    make_lawful_tree && "$abs_top_srcdir/build-aux/check-layers"
}

# refuses FILE HEADER REASON
refuses() {
    make_lawful_tree && plant "$1" "$2" && ! LC_ALL=C "$abs_top_srcdir/build-aux/check-layers" >said 2>&1 &&
        grep -F "$1" said && grep -F "$3" said
}

check "a lawful tree passes" passes
while read -r file header reason; do
    check "$file may not include $header" refuses "$file" "$header" "$reason"
done <<'END'
lib/one/host.c lib/two/host.h a family offers only
lib/one/host.c <lib/two/host.h> a family offers only
lib/one/cuda.c kernels/two/two.h a family offers only
tests/one/results.c tests/two/cases.h a family offers only
tests/runtime/stream.c lib/two/inner.h a family offers only
bench/one/one.cu bench/two/peer.cuh a family offers only
bench/one/one.cu tests/two/reference.h a family offers only
lib/core/call.c lib/one/inner.h a shared layer
lib/cuda/kernel.c kernels/one/one.h a shared layer
lib/host/pool.c lib/one/inner.h a shared layer
tests/support/suite.c tests/one/reference.h a shared layer
bench/harness/main.cc bench/one/peer.h a shared layer
lib/one/cuda.c kernels/one/tile.cuh only the .h files
lib/one/host.c tests/support/tap.h only the .h files
kernels/one/one.cu kernels/two/two.h kernels use only
kernels/one/one.cu lib/one/inner.h kernels use only
kernels/block/load.cuh kernels/one/one.h kernels use only
lib/items/numbers.h lib/core/sizes.h uses only itself
lib/cudpp/plan.c lib/core/plan.h built on the public API
lib/mpi/plan.c lib/one/inner.h built on the public API
lib/one/host.c host.h from the top of the tree
lib/one/host.c lib/one/../two/host.h from the top of the tree
lib/core/plan.h lib/core/plan.h include itself
END

refuses_circle() {
    make_lawful_tree && plant lib/one/inner.h lib/two/inner.h && plant lib/two/inner.h lib/one/inner.h &&
        ! "$abs_top_srcdir/build-aux/check-layers" 2>said && grep lib/one/inner.h said
}

check "a circle is found" refuses_circle
done_testing
