#!/bin/sh
# Programs built against the recorded release work with this build. Additions are no break.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

released=$abs_top_srcdir/tests/packaging/abi/released
built=$scratch/built

# without_additions RELEASED-FILE: this build's file of that name, less the enumerators that it adds.
# abidiff would count every function that returns such an enum as harmlessly changed, and miss the rest.
without_additions() {
    awk 'NR == FNR { known[$2]; next } $1 != "<enumerator" || $2 in known' "$1" "$built/${1##*/}"
}

# keeps RELEASED-FILE: this build's file of that name has all that it has.
keeps() {
    case $1 in
    *.abi) without_additions "$1" >"$scratch/now.abi" && abidiff --no-added-syms "$1" "$scratch/now.abi" ;;
    *) [ -s "$built/constants" ] && ! grep -vxFf "$built/constants" "$1" ;;
    esac
}

# notices FILE SED-COMMAND: had the release been so, this build would break it.
notices() {
    sed "$2" "$released/$1" >"$scratch/$1"
    [ -s "$built/$1" ] && ! keeps "$scratch/$1"
}

has_public_structures_alone() {
    sed -n 's/^typedef struct \(.*\) {$/\1/p' "$abs_top_srcdir"/include/parprim/*.h | sort >"$scratch/public"
    sed -nE "s/.*<class-decl name='((parprim|pp)_[a-z_]*)' size.*/\1/p" "$built"/*.abi | sort -u |
        diff "$scratch/public" -
}

check "the build can be described" \
    "$abs_top_srcdir/tests/packaging/abi/describe" "$abs_top_srcdir" "${abs_top_builddir:?}" "$built"
check "that has the headers' structures, and nothing behind a handle" has_public_structures_alone
for file in "$released"/*.abi; do
    name=$(basename "$file" .abi)
    check_if "$abs_top_builddir/.libs/$name.so" "$name keeps its interface" keeps "$file"
done
check "the constants keep their values" keeps "$released/constants"

check "a removed function is noticed" notices libparprim.abi "s/'parprim_scan\([@']\)/'parprim_scam\1/g"
check "an added argument is noticed" notices libparprim.abi "/<parameter .* name='pitch'/d"
check "another kind of handle is noticed" notices libparprim.abi "s/'parprim_event'/'parprim_other'/"
check "a moved member is noticed" notices libparprim.abi "s/layout-offset-in-bits='64'/layout-offset-in-bits='96'/"
check "a changed enumerator is noticed" notices libparprim.abi "s/'PARPRIM_F64' value='11'/'PARPRIM_F64' value='31'/"
check "a changed flag is noticed" notices constants 's/^PARPRIM_BACKWARD .*/&0/'
done_testing
