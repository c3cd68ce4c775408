# Makes a page of the site from a fragment of cmark-gfm's or mandoc's HTML. It gives the headings
# anchors, points the links at the site's files, links the names that the reference defines, and
# adds the menu. The script `build` sets the variables, and writes the lists in `work`.

# The site's file for a manual page, or for a path from the top of the source tree.
function site_name(file) {
    if (file == "README.md")
        return "index.html"
    if (file ~ /^include\/parprim(\/[a-z]*)?\.h$/) {
        sub(/^include\//, "", file)
        sub(/\.h$/, ".3", file)
    }
    sub(/^doc\//, "", file)
    sub(/\.md$/, "", file)
    gsub(/\//, "-", file)
    return file ~ /\.(svg|png|csv)$/ ? file : file ".html"
}

function exists(file) {
    return file ~ /^[A-Za-z0-9_.\/-]+$/ && system("test -e '" source "/" file "'") == 0
}

# Like site_name(), and asks `build` for the file unless it has a page already.
function cite(file,    name) {
    name = site_name(file)
    if (!(name in in_menu) && exists(file))
        print file, name >> (work "/cited")
    return name
}

# A link of a Markdown page, which is relative to that page's folder.
function resolve(link,    anchor) {
    if (link ~ /^([a-z]+:|#)/)
        return link
    if (match(link, /#.*/)) {
        anchor = substr(link, RSTART)
        link = substr(link, 1, RSTART - 1)
    }
    if (path ~ /^doc\// && !sub(/^\.\.\//, "", link))
        link = "doc/" link
    sub(/\/$/, "", link)
    return cite(link) anchor
}

function plain(html) {
    gsub(/<[^>]*>/, "", html)
    gsub(/[ \n]+/, " ", html)
    return html
}

# The anchor that Markdown viewers give a heading, so that one link serves them and the site.
function slug(text) {
    text = tolower(text)
    gsub(/&[a-z]+;|[^a-z0-9 _-]/, "", text)
    gsub(/ /, "-", text)
    return slugs[text]++ ? text "-" (slugs[text] - 1) : text
}

# Replaces each element that starts with `start` and ends with `end` by what restyle() makes of it.
function restyle_all(html, start, end,    done, size) {
    while (match(html, start)) {
        done = done substr(html, 1, RSTART - 1)
        html = substr(html, RSTART)
        size = index(html, end) + length(end) - 1
        done = done restyle(substr(html, 1, size), substr(end, 3, length(end) - 3))
        html = substr(html, size + 1)
    }
    return done html
}

function restyle(html, tag,    text) {
    text = plain(html)
    if (tag == "p")
        return prototype(text)
    if (tag == "dt")
        return "<dt>" anchor_names(text) "</dt>"
    if (is_reference && tag == "h1")
        return "<h2>" substr(text, 1, 1) tolower(substr(text, 2)) "</h2>"
    if (is_reference)
        return "<h3>" anchor_names(text) "</h3>"
    if (title == "")
        title = text
    return "<" tag " id=\"" slug(text) "\"" substr(html, 4)
}

# Lines break only before a parameter, as the other spaces are hard ones.
function prototype(text) {
    gsub(/^ | $/, "", text)
    sub(/\(/, "(<wbr>", text)
    return "<p class=\"prototype\"><code>" text "</code></p>"
}

function anchor_names(text,    done, name) {
    while (match(text, /(parprim|PARPRIM)_[A-Za-z0-9_]+/)) {
        name = substr(text, RSTART, RLENGTH)
        if ((name in defined_in) && defined_in[name] == path && !anchored[name]++)
            name = "<a id=\"" name "\" href=\"#" name "\">" name "</a>"
        done = done substr(text, 1, RSTART - 1) name
        text = substr(text, RSTART + RLENGTH)
    }
    return done text
}

# Where a word of the text leads, if anywhere.
function target(word) {
    if (word in defined_in)
        return site_name(defined_in[word]) "#" word
    if (word ~ /^parprim.*\([13]\)$/) {
        sub(/\(/, ".", word)
        sub(/\)/, "", word)
        return site_name(word) in in_menu ? site_name(word) : ""
    }
    if (word ~ /^(parprim(\/[a-z]+)?|cudpp[a-z_]*)\.(h|cuh)$/)
        word = "include/" word
    return word ~ /^(doc|examples|include)\/.*\.[a-z0-9]+$/ && exists(word) ? cite(word) : ""
}

function link_words(text,    done, word, link) {
    while (match(text, /[A-Za-z0-9_]+|(parprim|cudpp|doc\/|examples\/|include\/)[a-z0-9_\/-]*(\.[a-z0-9]+|\([13]\))/)) {
        done = done substr(text, 1, RSTART - 1)
        word = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        link = target(word)
        done = done (link == "" || link == own_name ? word : "<a href=\"" link "\">" word "</a>")
    }
    return done text
}

# Goes through the tags, and the text between them. Links and headings get no link inside them.
function link_all(html,    count, piece, i, tag, end, inside, done) {
    count = split(html, piece, "<")
    for (i = 2; i <= count; i++) {
        end = index(piece[i], ">")
        tag = "<" substr(piece[i], 1, end)
        if (match(tag, /^<(a href|img src)="/)) {
            done = done substr(tag, 1, RLENGTH)
            tag = substr(tag, RLENGTH + 1)
            tag = resolve(substr(tag, 1, index(tag, "\"") - 1)) substr(tag, index(tag, "\""))
        }
        inside += (piece[i] ~ /^(a|h[1-6])[ >]/) - (piece[i] ~ /^\/(a|h[1-6])>/)
        done = done tag (inside ? substr(piece[i], end + 1) : link_words(substr(piece[i], end + 1)))
    }
    return done
}

# mandoc's levels move down by one, under a title. It sets a prototype as a bold paragraph.
function reference_page(html) {
    title = path
    sub(/\./, "(", title)
    title = title ")"
    html = substr(html, index(html, "<section"))
    html = substr(html, 1, index(html, "</div>\n<table class=\"foot\"") - 1)
    gsub(/<br\/>\n/, "", html)
    gsub(/<\/b>\(\)/, "()</b>", html)
    gsub(/<\/b>\(1\)/, "(1)</b>", html)
    gsub(/<\/b>\(3\)/, "(3)</b>", html)
    html = restyle_all(html, "<p class=\"Pp\">[ \n]*<b>[^< ]*(&#x00A0;|PARPRIM_[A-Z_]*\\()", "</p>")
    html = restyle_all(restyle_all(html, "<h2", "</h2>"), "<h1", "</h1>")
    return "<h1>" title "</h1>\n" restyle_all(html, "<dt", "</dt>")
}

function manual_page(html,    level) {
    for (level = 1; level <= 6; level++)
        html = restyle_all(html, "<h" level ">", "</h" level ">")
    return html
}

function read_menu(    file, label, part, last_part) {
    while ((getline file < (work "/menu")) > 0) {
        in_menu[site_name(file)]
        if (file == "README.md")
            continue
        part = file ~ /\.md$/ ? "Manual" : "Reference"
        if (part != last_part)
            menu = menu (last_part == "" ? "" : "</ul>\n") "<h2>" part "</h2>\n<ul>\n"
        last_part = part
        label = file
        gsub(/.*\/|\.md$/, "", label)
        if (sub(/\.3$/, "", label))
            label = sub(/^parprim-/, "", label) ? label ".h" : "parprim.h"
        sub(/\.1$/, " info", label)
        menu = menu "<li><a href=\"" site_name(file) "\"" (file == path ? " aria-current=\"page\"" : "") ">" \
               label "</a></li>\n"
    }
    menu = menu "</ul>\n"
}

BEGIN {
    own_name = site_name(path)
    is_reference = path ~ /^parprim[a-z-]*\.[13]$/
    read_menu()
    while ((getline < (work "/names")) > 0)
        defined_in[$1] = $2
}

{ body = body $0 "\n" }

END {
    body = link_all(is_reference ? reference_page(body) : manual_page(body))
    file = folder "/" own_name
    print "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">" > file
    print "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">" > file
    print "<title>" (title == "parprim" ? "" : title " - ") "parprim " version "</title>" > file
    print "<link rel=\"stylesheet\" href=\"style.css\">\n</head>\n<body>" > file
    print "<nav>\n<a class=\"home\" href=\"index.html\">parprim " version "</a>\n" menu "</nav>" > file
    print "<main" (is_reference ? " class=\"reference\"" : "") ">\n" body "</main>\n</body>\n</html>" > file
}
