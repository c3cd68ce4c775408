#!/bin/sh
# The HTML site has every page and every function, and none of its links or anchors is broken. As it
# takes its links from the Markdown pages, this checks theirs too.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export LC_ALL=C
root=$scratch/root
docs=$root${docdir:?} site=$root${htmldir:?}/parprim.html

staged_make() {
    make -C "${abs_top_builddir:?}" DESTDIR="$root" "$@"
}

# has_sound_links FOLDER: prints each that leads nowhere, and each anchor that a page has twice.
has_sound_links() {
    cd "$1" && grep -oE '<[a-z0-9]+ [^>]*>' -- *.html | awk -v files="$(echo *)" '
        function fault(text) { print text; faults++ }
        function value(name) {
            return match($0, " (" name ")=\"[^\"]*") ? substr($0, RSTART, RLENGTH) : ""
        }
        BEGIN { for (i = split(files, file, " "); i > 0; i--) known[file[i]] = 1 }
        { page = substr($0, 1, index($0, ":") - 1); id = value("id"); link = value("href|src") }
        sub(/.*"/, "", id) && known[page "#" id]++ { fault(page " has two of #" id) }
        sub(/.*"/, "", link) && link !~ /^https?:/ { from[(link ~ /^#/ ? page : "") link] = page }
        END {
            for (link in from)
                if (!(link in known))
                    fault(from[link] " links to " link)
            exit faults > 0 || NR == 0
        }'
}

# notices LINK
notices() {
    cp -R "$site" "$scratch/broken$tap_count" && cd "$scratch/broken$tap_count" &&
        echo "<a href=\"$1\">" >>index.html && ! has_sound_links . >said && grep -F "$1" said
}

menu_has_every_page() {
    for page in "$abs_top_srcdir"/doc/*.md; do
        grep "^<li><a href=\"$(basename "$page" .md).html\"" "$site/index.html" || return
    done
}

every_function_has_an_anchor() {
    sed -n 's/^ *\(parprim_.*\);$/\1/p' "$abs_top_srcdir"/lib/*.map "$abs_top_srcdir"/lib/mpi/*.map >"$scratch/exports"
    grep -oh ' id="[^"]*' "$site"/parprim*.3.html | cut -d'"' -f2 >"$scratch/anchors"
    [ -s "$scratch/exports" ] && ! grep -vxFf "$scratch/anchors" "$scratch/exports"
}

manual_and_reference_link_each_other() {
    grep 'href="parprim-scan.3.html#parprim_scan"' "$site/index.html" &&
        grep '<a href="coding.html">doc/coding.md</a>' "$site/parprim-coding.3.html"
}

cited_pages_are_installed() {
    staged_make install-dist_docDATA install-dist_manualDATA &&
        grep -rohE 'doc/[a-z-]+[.]md' "$abs_top_srcdir/include" "$docs/README.md" >"$scratch/cited" &&
        (cd "$docs" && xargs ls <"$scratch/cited")
}

uninstalls() {
    staged_make uninstall-site uninstall-dist_docDATA uninstall-dist_manualDATA &&
        ! find "$root" ! -type d | grep .
}

check "the pages that the headers and the README cite are installed" cited_pages_are_installed
if command -v cmark-gfm >/dev/null && command -v mandoc >/dev/null; then
    check "make install-html" staged_make install-html
    check "no link or anchor is broken" has_sound_links "$site"
    check "a missing page is noticed" notices scam.html
    check "a missing anchor is noticed" notices scan.html#scam
    check "the menu has every page" menu_has_every_page
    check "every function has an anchor" every_function_has_an_anchor
    check "the manual and the reference link to each other" manual_and_reference_link_each_other
else
    skip "the HTML site" "it needs cmark-gfm and mandoc"
fi
check "uninstalling leaves no file" uninstalls
done_testing
