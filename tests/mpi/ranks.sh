#!/bin/sh
# Runs the MPI test on 1, 2, 3 and 5 local ranks, and joins their TAP.
#
# Usage: ranks.sh [PROGRAM [FILTER]]
set -u
# shellcheck source=tests/mpi/environment.sh
. "$(dirname "$0")/environment.sh"

program=${1:-${abs_top_builddir:-.}/tests/mpi/collectives}
launcher=${MPIEXEC-mpiexec}
if [ "${HAVE_MPI-1}" = 0 ] || [ -z "$launcher" ]; then
    echo "1..0 # SKIP configure found no MPI and mpiexec, or was told not to look"
    exit
fi
export PARPRIM_TEST_TIMEOUT="${PARPRIM_TEST_TIMEOUT:-60}"

errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

for ranks in 1 2 3 5; do
    echo "# mpiexec -n $ranks"
    # shellcheck disable=SC2086 # the launcher may have options
    if $launcher -n $ranks "$program" "${2-}" </dev/null 2>"$errors"; then
        echo "ok 0 - every rank ends well"
    else
        echo "not ok 0 - every rank ends well"
        grep -v '^ok ' "$errors" | sed 's/^/# /'
    fi
done | awk '
    /^# mpiexec -n / { ranks = $4 }
    /^1\.\./ { next }
    /^not ok / { failed = 1 }
    /^(not )?ok / { sub(/[0-9]+ - /, ++points " - " ranks (ranks > 1 ? " ranks, " : " rank, ")) }
    { print; fflush() }
    END { print "1.." points; exit failed }'
