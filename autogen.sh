#!/bin/sh
# Generates configure in a git checkout. Release tarballs already have it.
set -eu

cd "$(dirname "$0")"
for tool in autoreconf automake libtoolize; do
    command -v "$tool" >/dev/null || {
        echo "autogen.sh: $tool is missing: install autoconf, automake and libtool" >&2
        exit 1
    }
done
exec autoreconf --install "$@"
