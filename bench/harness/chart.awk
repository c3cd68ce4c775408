# Draws the headline rows of `parprim-bench --csv` as an SVG bar chart, and ignores the others.
#
# Usage: LC_ALL=C awk -f chart.awk FILE.csv >FILE.svg
# If a row is missing or unfit, it says so, prints no SVG and exits with 1.

BEGIN {
    want("scan/i32/2^28", "Scan")
    want("segscan/flags/i32/length-64/2^28", "Segmented scan by flags")
    want("reduce/i32/2^28", "Reduce")
    want("select/i32/flags/2^28", "Select by flags")
    want("sort/u32/uniform/2^28", "Sort random 32-bit keys")
    want("sort/u32+u32/uniform/2^28", "Sort random 32-bit keys with values")
    want("sort/u64/uniform/2^28", "Sort random 64-bit keys")
    want("sort/u64+u32/uniform/2^28", "Sort random 64-bit keys with values")
    want("sort/u32/zipf/2^28", "Sort skewed 32-bit keys (Zipf)")
    want("top-k/u32/1024/2^28", "Top 1024")

    title = "Speed of parprim relative to CUB"
    method = "CUB's time over parprim's, on 268 million integers, of 32 bits unless named"
    header = "row,unit,ours,peer,peer_name,copy,ratio,check"
    FS = ","

    # In pixels.
    width = 720
    margin = 20
    left = 290 # where the bars begin
    longest = 360
    top = 96
    pitch = 28
    thickness = 18
}

function want(row, text) {
    name[++bars] = row
    label[row] = text
}

function complain(message) {
    print "chart.awk: " message | "cat >&2"
    failed = 1
}

function is_time(field) {
    return field ~ /^[0-9]+(\.[0-9]+)?(e[-+][0-9][0-9])?$/ && field + 0 > 0
}

# Why this line cannot be drawn, or "".
function fault() {
    if ($1 in seen)
        return "comes twice"
    if (NF != 8)
        return "has " NF " fields, not 8"
    if ($8 != "ok")
        return "did not pass its check"
    if ($5 != "cub")
        return "was not timed beside CUB"
    if ($2 != "ms" || !is_time($3) || !is_time($4))
        return "lacks two positive times in ms"
    return ""
}

{ sub(/\r$/, "") }

# A byte-order mark may come first.
NR == 1 { has_header = substr($0, index($0, "row,")) == header }

has_header && $1 in label {
    if (fault() != "")
        complain("line " NR ": " $1 " " fault())
    else
        ratio[$1] = $4 / $3
    seen[$1] = 1
}

function figure(row) {
    return sprintf("%.2f", ratio[row])
}

function pixels(times) {
    return int(longest * times / greatest + 0.5)
}

function draw_text(x, y, attributes, text) {
    printf "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, text
}

# The chart has a background of its own, as a page's theme need not be the reader's system's.
function draw_frame(height,    i, figures) {
    for (i = 1; i <= bars; i++)
        figures = figures " " label[name[i]] ": " figure(name[i]) "."
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
    printf " viewBox=\"0 0 %d %d\" role=\"img\" aria-labelledby=\"title desc\"", width, height
    print " font-family=\"Helvetica, Arial, sans-serif\" font-size=\"14\">"
    print "<title id=\"title\">" title "</title>"
    print "<desc id=\"desc\">A bar chart of " method "." figures "</desc>"
    print "<style>"
    print ".card { fill: #fff; stroke: #888 } .win { fill: #3b82d6 } .loss { fill: #d9822b }"
    print "text { fill: #222 } line { stroke: #222 }"
    print "@media (prefers-color-scheme: dark) {"
    print "  .card { fill: #181b20 } text { fill: #eee } line { stroke: #eee }"
    print "}"
    print "</style>"
    printf "<rect class=\"card\" x=\"0.5\" y=\"0.5\" width=\"%d\" height=\"%d\" rx=\"6\"/>\n",
           width - 1, height - 1
    draw_text(margin, 32, "font-size=\"17\" font-weight=\"bold\"", title)
    draw_text(margin, 54, "font-size=\"13\"", method ". Longer is faster.")
}

function draw_bar(row, y,    baseline, end) {
    baseline = y + thickness - 4
    draw_text(left - 10, baseline, "text-anchor=\"end\"", label[row])
    printf "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
           (figure(row) + 0 < 1 ? "loss" : "win"), left, y, pixels(ratio[row]), thickness
    end = left + pixels(ratio[row] > 1 ? ratio[row] : 1) # clear of CUB's line
    draw_text(end + 7, baseline, "font-weight=\"bold\"", figure(row) "&#215;")
}

function draw_cub(bottom,    x) {
    x = left + pixels(1)
    printf "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>\n", x, x, top - 8, bottom
    draw_text(x, top - 13, "text-anchor=\"middle\"", "CUB = 1")
}

function draw(    i, bottom) {
    greatest = 1
    for (i = 1; i <= bars; i++)
        if (ratio[name[i]] > greatest)
            greatest = ratio[name[i]]
    bottom = top + bars * pitch
    draw_frame(bottom + margin / 2)
    for (i = 1; i <= bars; i++)
        draw_bar(name[i], top + (i - 1) * pitch)
    draw_cub(bottom - 2)
    print "</svg>"
}

END {
    if (!has_header)
        complain("the first line is not " header)
    else
        for (i = 1; i <= bars; i++)
            if (!(name[i] in seen))
                complain(name[i] " is missing")
    if (failed) {
        close("cat >&2")
        exit 1
    }
    draw()
}
