#!/bin/sh
# The meaning of --with-cuda-arch, for old and new toolkits.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

cuda11='sm_35 sm_50 sm_61 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_89 sm_90'
cuda13='sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_90a sm_100 sm_110 sm_103 sm_120 sm_121'

# REQUEST KNOWN [GPUS [CPU]]
targets() {
    sh "$abs_top_srcdir/build-aux/gpu-targets" "$1" "$2" "${3-}" "${4-x86_64}"
}

gives() {
    expected=$1
    shift
    actual=$(targets "$@")
    echo "got $actual, not $expected"
    [ "$actual" = "$expected" ]
}

refuses() {
    cure=$1
    shift
    ! targets "$@" 2>"$scratch/message" && grep -e "$cure" "$scratch/message"
}

check "every family of CUDA 11.8" gives '70 80 90/90' all "$cuda11"
check "every family of CUDA 13" gives '75 80 90 100 110 120/100' all "$cuda13"
check "a family from the future" gives '90 130/130' all 'sm_90 sm_130 sm_131'
check "Tegra on Arm" gives '70 72 80 87 90/90' all "$cuda11" '' aarch64
check "a list is sorted and made unique" gives '80 90 100/100' 100,sm_90,80,90 "$cuda13"
check "PTX alone" gives /90 compute_90 "$cuda13"
check "machine code with older PTX" gives 90/80 90,compute_80 "$cuda13"
check "native with two kinds of GPU" gives '86 90/90' native "$cuda13" '90 86 90'
check "native with no GPU" gives 75/75 native "$cuda13"
check "native with a GPU newer than the toolkit" gives 90/90 native "$cuda11" 120
check "native ignores an old GPU beside a usable one" gives 80/80 native "$cuda13" '61 80'
check "native with only an old GPU" refuses --without-cuda native "$cuda13" 61
check "a target that the toolkit lacks" refuses 'choose from 70 72' 120 "$cuda11"
check "a target before sm_70" refuses 'choose from' 61 "$cuda11"
check "nonsense" refuses "'hopper' is not" hopper "$cuda13"
check "two PTX targets" refuses 'name one' compute_80,compute_90 "$cuda13"
check "an empty list" refuses empty '' "$cuda13"
done_testing
