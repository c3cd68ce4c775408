#!/bin/sh
# The run half's verdicts, on made-up bundles and with only bash and coreutils on PATH.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

unset PARPRIM_TEST_BACKEND PARPRIM_REQUIRE_GPU
mkdir "$scratch/bin"
for command in dirname env mkdir realpath rm tail wc; do
    ln -s "$(command -v $command)" "$scratch/bin"
done
cp "$abs_top_srcdir/build-aux/matrix/run" "$scratch"

script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"
}

# bundle VERSION INFO TEST: the last two are the shell code of its tool and its one test.
bundle() {
    mkdir -p "$scratch/$1/tools" && : >"$scratch/$1/environment" &&
        echo test >"$scratch/$1/manifest" && script "$scratch/$1/tools/parprim" "$2" &&
        script "$scratch/$1/test" "$3"
}

# gives STATUS PATTERN ARGUMENT...
gives() {
    expected=$1 pattern=$2
    shift 2
    PATH=$scratch/bin "$scratch/run" "$@" >"$scratch/out" 2>&1
    status=$?
    cat "$scratch/out"
    [ "$status" -eq "$expected" ] && grep -q -e "$pattern" "$scratch/out"
}

with() {
    export "${1?}"
    shift
    "$@"
}

gpu='echo "Default device: GPU 0"'
good='echo "ok 1 - a"; echo 1..1'
bundle 1.0 "$gpu" "$good"
bundle 1.1 'echo "Default device: CPU"' "$good"
bundle 1.2 'exit 1' "$good"
bundle 1.3 "$gpu" "[ \$PARPRIM_REQUIRE_GPU = 0 ] || printf 'not '; $good"
bundle 1.4 "$gpu" "$good; exit 3"
bundle 1.5 "$gpu" 'echo "ok 1 - a"'
bundle 1.6 "$gpu" 'echo "ok 1 - a # SKIP"; echo 1..1'
mkdir "$scratch/1.7"

check "both halves pass" gives 0 '^ok 2 - CUDA 1.0, gpu: 1 passed, 0 skipped$' 1.0
check "one half alone" with PARPRIM_TEST_BACKEND=gpu gives 0 '^ok 1 - CUDA 1.0, gpu' 1.0
check "no GPU is a skip" gives 0 '^ok 2 .*# SKIP no GPU' 1.1
check "no GPU fails if one is required" with PARPRIM_REQUIRE_GPU=1 gives 1 '^not ok 2' 1.1
check "an unusable GPU fails" gives 1 '^# the GPU is unusable' 1.2
check "a failed case fails its half" gives 1 '^not ok 2' 1.3
check "so does an exit status" gives 1 '^# test: exit status 3' 1.4
check "so does a missing plan" gives 1 '^# test: 1 results of no planned' 1.5
check "a half that only skipped is a skip" gives 0 '^ok 2 .*# SKIP no case ran' 1.6
check "which fails if a GPU is required" with PARPRIM_REQUIRE_GPU=1 gives 1 '^not ok 2' 1.6
check "a failed build fails" gives 1 '^# the build failed' 1.7
check "an empty selection fails" gives 1 '^# no program was selected' --except=test 1.0
check "an unknown bundle is refused" gives 2 "'9.9' is no option" 9.9
check "parallel runs report in order" gives 1 '^ok 13 - CUDA 1.6, host' -j 4
done_testing
