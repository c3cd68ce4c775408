# Turns the comments of the public headers into manual pages: parprim.3 for parprim.h, parprim-X.3
# for parprim/X.h, and for each function a page that leads to its header's.
#
# Usage: awk -v directory=DIR -v version=VERSION -v date=DATE -v docdir=DIR -f pages.awk \
#            parprim/*.h parprim.h
# A comment describes the declarations that follow it, up to the next empty line.

function replace_all(text, pattern, before, after, trim_start, trim_end,    done) {
    while (match(text, pattern)) {
        done = done substr(text, 1, RSTART - 1) before \
               substr(text, RSTART + trim_start, RLENGTH - trim_start - trim_end) after
        text = substr(text, RSTART + RLENGTH)
    }
    return done text
}

function escape(text) {
    text = replace_all(text, "\\\\", "\\e", "", 1, 0)
    text = replace_all(text, "\\^", "\\(ha", "", 1, 0)
    return replace_all(text, "-", "\\-", "", 1, 0)
}

function mark_up(text) {
    text = replace_all(escape(text), "`[^`]*`", "\\fI", "\\fR", 1, 1)
    text = replace_all(text, "\\*[a-z][a-z ]*[a-z]\\*", "\\f(BI", "\\fR", 1, 1)
    text = replace_all(text, "parprim_[a-z0-9_]+\\(\\)", "\\fB", "\\fR()", 0, 2)
    return replace_all(text, "(" header_names ")\\.h", "\\fBparprim\\-", "\\fR(3)", 0, 2)
}

# Lines of at most 80 bytes, none of which looks like a request.
function wrap(text,    words, count, i, line, lines) {
    count = split(text, words, " ")
    for (i = 1; i <= count; i++) {
        if (line != "" && length(line " " words[i]) > 80) {
            lines = lines line "\n"
            line = ""
        }
        line = line (line != "" ? " " : words[i] ~ /^[.']/ ? "\\&" : "") words[i]
    }
    return line == "" ? "" : lines line "\n"
}

# The comment's lines as paragraphs and lists. `request` goes before a first plain paragraph.
function prose(lines, request,    line, count, i, text, result, in_item) {
    count = split(lines, line, "\n")
    for (i = 1; i <= count; i++) {
        if (line[i] ~ /^    / && !in_item && text == "") {
            for (result = result request ".EX\n"; line[i] ~ /^    /; i++)
                result = result escape(substr(line[i], 5)) "\n"
            result = result ".EE\n"
            request = ".PP\n"
        }
        if (line[i] == "" || line[i] ~ /^- / || (in_item && line[i] !~ /^ /)) {
            if (text != "") {
                result = result request wrap(mark_up(text))
                request = ".PP\n"
            }
            text = ""
            in_item = sub(/^- /, "", line[i])
            if (in_item)
                request = ".IP \\(bu 2\n"
        }
        if (line[i] != "")
            text = text " " line[i]
    }
    return result
}

# Takes the comment that starts on this line out of the input, and returns its lines.
function read_comment(    start, code, line, lines, ended) {
    start = index($0, "/*")
    code = substr($0, 1, start - 1)
    line = substr($0, start + 3)
    for (;;) {
        ended = sub(/ *\*\/$/, "", line)
        lines = lines line "\n"
        if (ended || (getline line) <= 0)
            break
        if (line !~ /^ *\*\/$/)
            sub(/^ *\* ?/, "", line)
    }
    $0 = code
    return lines
}

function read_declaration(    text, line) {
    for (text = $0; text !~ /;$/ && (getline line) > 0;)
        text = text " " line
    sub(/^PARPRIM_API /, "", text)
    return text
}

# Breaks only before a parameter, and indents the lines after the first.
function code(text) {
    gsub(/ +/, " ", text)
    text = replace_all(escape(text), "[^,] ", "", "\\ ", 0, 1)
    text = replace_all(text, "[a-z)][(]", "", "\\:\\c\n", 0, 0)
    gsub(/, /, ",\n", text)
    return ".PP\n.in +4n\n.ti -4n\n.ft B\n" text "\n.ft R\n.in -4n\n"
}

function end_entry(    text) {
    text = entry_code prose(comment, ".PP\n") enumerators
    sub(/^\.PP\n/, "", text)
    if (text != "")
        body = body ".SS " (entry_names != "" ? entry_names : "Notes on what follows") "\n" text
    entry_names = entry_code = comment = enumerators = ""
}

function name_entry(name) {
    entry_names = entry_names (entry_names == "" ? "" : ", ") name
}

function add_function(declaration,    name, file) {
    match(declaration, /parprim_[a-z0-9_]+\(/)
    name = substr(declaration, RSTART, RLENGTH - 1)
    name_entry(name "()")
    entry_code = entry_code code(declaration)
    functions = functions ", " name
    file = directory "/" name ".3"
    print ".so man3/" page ".3" > file
    close(file)
}

function add_enum(    meaning) {
    name_entry($1 == "typedef" ? "enum " $3 : "Constants")
    while ((getline) > 0 && $0 !~ /^}/) {
        if (/\/\*/)
            meaning = read_comment()
        if (NF == 0)
            continue
        sub(/,$/, "", $3)
        enumerators = enumerators ".TP\n\\fB" $1 "\\fR = " escape($3) "\n" prose(meaning, "")
        meaning = ""
    }
}

function add_struct(    meaning) {
    name_entry("struct " $3)
    while ((getline) > 0 && $0 !~ /^}/) {
        meaning = /\/\*/ ? read_comment() : ""
        gsub(/^ +|; *$/, "")
        enumerators = enumerators ".TP\n\\fB" $0 "\\fR\n" (meaning == "" ? "\\&\n" : prose(meaning, ""))
    }
}

function add_macro() {
    match($0, /PARPRIM_[A-Z_]+\([^)]*\)/)
    name_entry(substr($2, 1, index($2, "(") - 1))
    entry_code = entry_code code(substr($0, RSTART, RLENGTH))
}

function files_section() {
    return ".SH FILES\n.TP\n.I " escape(docdir) "\n" \
           "The manual: README.md, and the pages that these cite, such as doc/coding.md.\n"
}

function write_page(    file, summary, package) {
    end_entry()
    summary = introduction
    gsub(/\n/, " ", summary)
    sub(/\. .*/, "", summary)
    sub(/^parprim: /, "", summary)
    summary = escape(summary)
    package = page == "parprim-mpi" ? "parprim\\-mpi" : "parprim"
    file = directory "/" page ".3"
    printf ".TH %s 3 %s \"parprim %s\"\n.nh\n.ad l\n", toupper(page), date, version > file
    printf ".SH NAME\n%s", wrap(escape(page) functions " \\- " summary) > file
    printf ".SH SYNOPSIS\n.B #include <%s>\n", page == "parprim-mpi" ? "parprim/mpi.h" : "parprim.h" > file
    printf ".PP\nBuild with\n.BR \"pkg\\-config \\-\\-cflags \\-\\-libs %s\" .\n", package > file
    printf ".SH DESCRIPTION\n%s%s", prose(introduction, ""), body > file
    if (page == "parprim")
        printf "%s%s.SH SEE ALSO\n.BR parprim (1)\n", contents, files_section() > file
    else
        printf ".SH SEE ALSO\n.BR parprim (3)\n" > file
    close(file)
    contents = contents ".TP\n.BR " escape(page) " (3)\n" wrap(summary ".")
    body = functions = ""
}

function header_name(path) {
    gsub(/.*\/|\.h$/, "", path)
    return path
}

BEGIN {
    for (i = 1; i < ARGC - 1; i++)
        header_names = header_names (i > 1 ? "|" : "") header_name(ARGV[i])
}

FNR == 1 {
    if (page != "")
        write_page()
    page = header_name(FILENAME)
    page = page == "parprim" ? page : "parprim-" page
    introduction = read_comment()
    next
}

/^$/ { end_entry() }
/^\/\*/ { end_entry(); comment = read_comment() }
/^PARPRIM_API / { add_function(read_declaration()) }
/^(typedef )?enum .*[{]$/ { add_enum() }
/^#define PARPRIM_VERSION/ { name_entry($2); entry_code = entry_code code($0) }
/^#define PARPRIM_(FORMULA|TEXT_OF|ARRAY|SCALAR)\(/ { add_macro() }
/^typedef struct .*[{]$/ { add_struct() }
/^typedef / {
    declaration = read_declaration()
    match(declaration, /parprim_[a-z_]+(;|\)\()/)
    name = substr(declaration, RSTART, RLENGTH)
    gsub(/[;()]/, "", name)
    name_entry(name)
    entry_code = entry_code code(declaration)
}

END { write_page() }
