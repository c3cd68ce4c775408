#!/bin/sh
# The parprim command, on this machine and on pretended ones. Start it in the build directory.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

unset PARPRIM_DEVICE
cost=' *[0-9.]* ms *[-+][0-9.]* MiB resident *[-+][0-9]* threads$'

# gives STATUS COMMAND...: the command ends so. Its output is kept for has and lacks.
gives() {
    expected=$1
    shift
    "$@" >"$scratch/out" 2>&1
    status=$?
    cat "$scratch/out"
    [ "$status" -eq "$expected" ]
}

has() {
    for pattern in "$@"; do
        grep -q -e "$pattern" "$scratch/out" || { echo "no line matches $pattern" && return 1; }
    done
}

lacks() {
    ! grep -e "$1" "$scratch/out"
}

# pretend STATUS MACHINE PATTERN...
pretend() {
    gives "$1" env PRETEND="$2" tools/tests/pretend info && shift 2 && has "$@"
}

arguments() {
    gives 0 tools/parprim --version && has "^parprim $PACKAGE_VERSION\$" && lacks Build &&
        gives 0 tools/parprim --help && has '^Usage' &&
        gives 0 tools/parprim info --help && has '^Usage' &&
        gives 2 tools/parprim && has '^Usage' &&
        gives 2 tools/parprim infos && has "'infos'" &&
        gives 2 tools/parprim info more && has "'more'"
}

without_gpu() {
    [ "$HAVE_CUDA" = 1 ] && build='CUDA [0-9.]*, .*PTX for compute_[0-9]' || build='CPU only'
    gives 0 env CUDA_VISIBLE_DEVICES= tools/parprim info &&
        has "^Build: *$build" '^Environment: *CUDA_VISIBLE_DEVICES=$' "First scan:$cost" \
            'GPUs: *0' 'What to do: *to use a GPU' '^Default device: *CPU'
}

wrong_setting() {
    gives 1 env CUDA_VISIBLE_DEVICES= PARPRIM_DEVICE=gpu tools/parprim info &&
        has '^Default device:.*PARPRIM_DEVICE is "gpu"'
}

full_disk() {
    gives 1 sh -c 'tools/parprim --version >/dev/full' && has 'cannot write'
}

matching() {
    pretend 0 mm 'supports CUDA 12\.4$' "Start:$cost" '^Device 1:' 'machine code matches' &&
        lacks 'What to do'
}

hidden() {
    export CUDA_VISIBLE_DEVICES=''
    pretend 0 '' 'unset CUDA_VISIBLE_DEVICES' && unset CUDA_VISIBLE_DEVICES &&
        pretend 0 '' 'no GPU is visible' nvidia-smi
}

real_gpu() {
    gives 0 tools/parprim info && has '^Device 0: *GPU 0, .*sm_[0-9]' '^Default device: *GPU'
}

if [ "${PARPRIM_TEST_BACKEND-}" != gpu ]; then
    check "host: help, version and wrong arguments" arguments
    check "host: with no GPU it says why, and what to do" without_gpu
    check "host: a wrong PARPRIM_DEVICE is named" wrong_setting
    check_if /dev/full "host: a failed write is an error" full_disk
    check "host: GPUs with machine code need no advice" matching
    check "host: a GPU that needs JIT works, with advice" pretend 0 j 'must compile PTX' 'arch=native'
    check "host: a GPU with no code fails" pretend 1 n neither 'Unusable: *no kernel' 'arch=native'
    check "host: a busy GPU fails, and the next is tried" pretend 1 bm 'is busy' '^Device 1: *CPU'
    check "host: a broken driver fails" pretend 1 ! 'Unusable: *the driver' PARPRIM_DEVICE=host
    check "host: a driver that sees no GPU" hidden
fi
if [ "${PARPRIM_TEST_BACKEND-}" != host ]; then
    if [ "${PARPRIM_REQUIRE_GPU:-0}" = 0 ] && tools/parprim info | grep -q 'GPUs: *0'; then
        skip "gpu: it reports this machine's GPU" "no GPU"
    else
        check "gpu: it reports this machine's GPU" real_gpu
    fi
fi
done_testing
