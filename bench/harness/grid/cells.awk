# What the pictures of `parprim-grids --csv` share: reading its cells, and writing their figures.
# It goes before a picture's own script, which sets `program` to its name.

BEGIN {
    header = "grid,type,mode,input,length,rows,k,ours_us,ours_spread,peer_us,peer_spread," \
             "peer_name,ratio,check"
    FS = ","
}

{ sub(/\r$/, "") }

# A byte-order mark may come first.
NR == 1 && index($0, "# ") { machine = substr($0, index($0, "# ") + 2) }
NR == 2 { has_header = machine != "" && $0 == header }

END {
    if (!has_header)
        complain("the file must begin with '# MACHINE' and " header)
}

function complain(message) {
    print program ": " message | "cat >&2"
    failed = 1
}

function exit_if_failed() {
    if (failed) {
        close("cat >&2")
        exit 1
    }
}

function is_time(field) {
    return field ~ /^[0-9]+(\.[0-9]+)?$/ && field + 0 > 0
}

# Why this line is neither a timed cell nor a skipped one, or "".
function cell_fault() {
    if (NF != 14)
        return "has " NF " fields, not 14"
    if ($14 == "skip")
        return ""
    if ($14 != "ok")
        return "did not pass its check"
    if (!is_time($8) || !is_time($10))
        return "lacks two positive times"
    return ""
}

# Rounded down, so that no loss reads as a tie.
function hundredths(times) {
    return int(100 * times + 1e-6)
}

function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    return text
}
