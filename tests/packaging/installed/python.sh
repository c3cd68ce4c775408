#!/bin/sh
# The system's Python finds the installed package, and runs the example with it.
set -u
source=$(CDPATH='' cd -P -- "$(dirname -- "$0")/../../.." && pwd)
# shellcheck source=tests/support/tap.sh
. "$source/tests/support/tap.sh"

ranks() {
    [ "$(/usr/bin/python3 -I "$source/examples/python/on_numpy.py" 2.5 0 -7)" = '2 1 0' ]
}

check "the Python example" ranks
done_testing
