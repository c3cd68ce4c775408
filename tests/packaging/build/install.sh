#!/bin/sh
# The build installs under a DESTDIR, which is not where it was meant to be, works from there, and
# uninstalls.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

root=$scratch/root

staged_make() {
    make -C "${abs_top_builddir:?}" DESTDIR="$root" "$@"
}

# has_none FIND-ARGUMENT...
has_none() {
    ! find "$root" ! -type d "$@" | grep .
}

# Were it merely missing, the compiler might find that of a parprim which the system has.
fails_with_a_broken_header() {
    header=$(find "$root" -name scan.h)
    mv "$header" "$scratch" && echo '#error broken' >"$header" || return
    staged_make installcheck installed_tests=core >"$scratch/results"
    status=$?
    mv "$scratch/scan.h" "$header" && [ $status != 0 ] && grep '^not ok' "$scratch/results"
}

# The tool stays as it was linked, so it needs the library by its soname.
works_static_only() {
    find "$root" -name '*.so' -delete && staged_make installcheck
}

check "make install" staged_make install
check "make installcheck" staged_make installcheck
check "that fails when a header is broken" fails_with_a_broken_header
check_if "$abs_top_builddir/.libs/libparprim.a" "it passes with static libraries alone" works_static_only
# The manual is installed whole, as its pages link to each other.
[ "${HAVE_MPI:?}" = 1 ] ||
    check "without MPI, only its page of the manual is installed" has_none -name '*mpi[.]*' ! -name mpi.md
check "make uninstall" staged_make uninstall
check "that leaves no file" has_none
done_testing
