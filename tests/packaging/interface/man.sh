#!/bin/sh
# The installed manual pages are well formed, and give every exported function's prototype and
# contract as its header does.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export LC_ALL=C
pages=$scratch/man

staged_make() {
    make -C "${abs_top_builddir:?}" DESTDIR="$scratch" mandir=/man "$@"
}

# check_with COMMAND NAME FUNCTION: skips the check where COMMAND is missing.
check_with() {
    if command -v "$1" >/dev/null; then check "$2" "$3"; else skip "$2" "no $1"; fi
}

# is_silent COMMAND...: on the pages that are more than a pointer to another.
is_silent() {
    "$@" "$pages"/man1/parprim.1 "$pages"/man3/parprim.3 "$pages"/man3/parprim-*.3 \
        >"$scratch/said" 2>&1
    status=$?
    ! grep . "$scratch/said" && [ $status = 0 ]
}

mandoc_is_silent() {
    is_silent mandoc -Tlint
}

groff_is_silent() {
    is_silent groff -man -Tutf8 -ww -z
}

exported() {
    set -- "$abs_top_builddir/.libs/libparprim.so"
    [ "${HAVE_MPI:?}" = 0 ] || set -- "$@" "$abs_top_builddir/.libs/libparprim-mpi.so"
    $NM -D --defined-only "$@" | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }'
}

# Layout and fonts aside, a page says what the header says.
squeeze() {
    tr -cd "A-Za-z0-9_(),;.$1"
}

# For each function with a comment, a line: its name, and the prototypes and comment of its group.
contracts() {
    awk 'function flush(    i) {
             for (i = 1; i <= count && comment != ""; i++)
                 print names[i] "\t" prototypes comment
             count = 0; prototypes = comment = ""
         }
         /^$|^\/\*/ { flush() }
         /^\/\*|^ \*/ { comment = comment $0; next }
         sub(/^PARPRIM_API /, "") { name = $0; gsub(/\(.*/, "", name); sub(/.*[ *]/, "", name)
                                    names[++count] = name }
         count { prototypes = prototypes $0 }' "$abs_top_srcdir"/include/parprim/*.h | squeeze '\t\n'
}

every_function_is_described() {
    exported >"$scratch/exported" && [ -s "$scratch/exported" ] && contracts >"$scratch/contracts" ||
        return
    for page in "$pages"/man3/parprim-*.3; do
        groff -man -Tutf8 -P-cbou -rLL=2000n "$page" | sed 's/parprim[^a-z_]*\([a-z]*\)(3)/\1.h/g' |
            squeeze '' >"$scratch/${page##*/}"
    done
    while read -r name; do
        read -r _ page <"$pages/man3/$name.3" &&
            contract=$(sed -n "s/^$name\t//p" "$scratch/contracts") && [ -n "$contract" ] &&
            grep -qF "$contract" "$scratch/${page##*/}" || echo "$name lacks a page or a contract"
    done <"$scratch/exported" | awk '{ print } END { exit NR > 0 }'
}

overview_lists_every_page() {
    for page in "$pages"/man3/parprim-*.3; do
        grep -F "$(basename "$page" .3 | sed 's/-/\\-/') (3)" "$pages/man3/parprim.3" || return
    done
}

man_finds_them() {
    man -M "$pages" -w parprim_scan | grep 'man3/parprim-scan.3$' &&
        man -M "$pages" -w parprim | grep 'man1/parprim.1$'
}

tool_page_is_complete() {
    sed 's/\\-/-/g' "$pages/man1/parprim.1" >"$scratch/tool"
    "$abs_top_builddir/tools/parprim" --help | grep -oE -e '--[a-z]+' >"$scratch/words" &&
        grep -oE '"PARPRIM_[A-Z]+"' "$abs_top_srcdir/tools/info.c" | tr -d '"' >>"$scratch/words" &&
        while read -r word; do grep -e "$word" "$scratch/tool" || return; done <"$scratch/words"
}

mpi_pages_follow_the_library() {
    if [ -e "$pages/man3/parprim-mpi.3" ]; then [ "$HAVE_MPI" = 1 ]; else [ "$HAVE_MPI" = 0 ]; fi
}

uninstalls() {
    staged_make uninstall-man && ! find "$pages" ! -type d | grep .
}

check "make install-man" staged_make install-man
check_with mandoc "mandoc finds no fault" mandoc_is_silent
check_with groff "groff finds no fault" groff_is_silent
if [ -e "$abs_top_builddir/.libs/libparprim.so" ]; then
    check_with groff "every function has its prototype and contract" every_function_is_described
else
    skip "every function has its prototype and contract" "this build has no shared library"
fi
# A minimized Ubuntu has a stub named man, but not the rest of man-db.
check_with manpath "man finds a function and the tool" man_finds_them
check "parprim(3) lists every page" overview_lists_every_page
check "parprim(1) has every option and variable" tool_page_is_complete
check "MPI's pages come only with its library" mpi_pages_follow_the_library
check "make uninstall-man leaves no file" uninstalls
done_testing
