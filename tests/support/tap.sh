# shellcheck shell=sh
# TAP for the shell tests, and a directory, $scratch, that goes when they end.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
tap_count=0 tap_failures=0

# check NAME COMMAND...: passes if COMMAND succeeds, in a subshell; shows its output if not.
check() {
    tap_count=$((tap_count + 1))
    tap_name=$1
    shift
    if ("$@") >"$scratch/tap-output" 2>&1; then
        echo "ok $tap_count - $tap_name"
    else
        tap_failures=$((tap_failures + 1))
        echo "not ok $tap_count - $tap_name"
        sed 's/^/# /' "$scratch/tap-output"
    fi
}

# skip NAME REASON
skip() {
    tap_count=$((tap_count + 1))
    echo "ok $tap_count - $1 # SKIP $2"
}

# check_if FILE NAME COMMAND...: skips the check where the build did not make FILE.
check_if() {
    if [ -e "$1" ]; then
        shift
        check "$@"
    else
        skip "$2" "this build has no ${1##*/}"
    fi
}

done_testing() {
    echo "1..$tap_count"
    [ $tap_failures = 0 ]
}
