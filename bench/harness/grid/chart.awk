# Draws `parprim-grids --csv` as an SVG bar chart of each grid's geometric mean and worst cell.
#
# Usage: LC_ALL=C awk -f cells.awk -f chart.awk FILE.csv >FILE.svg
# If a bar has no cells, or a cell is unfit, it says so, prints no SVG and exits with 1.

BEGIN {
    want("sort 16", "Sort, 16-bit keys")
    want("sort 32", "Sort, 32-bit keys")
    want("sort 64", "Sort, 64-bit keys")
    want("rows", "Sort of rows")
    want("top-k-unsorted", "Top-k, unsorted")
    want("top-k-sorted", "Top-k, sorted")
    want("table", "Hash table")
    want("table-roomy", "Hash table, oversized")

    title = "Speed of parprim relative to its best peer"
    program = "chart.awk"

    # In pixels.
    width = 760
    margin = 20
    left = 200 # where the bars begin
    longest = 440
    top = 112
    pitch = 46
    thickness = 16
}

function want(bar, text) {
    name[++bars] = bar
    label[bar] = text
}

function add_cell(bar, times) {
    logs[bar] += log(times)
    if (!cells[bar]++ || times < worst[bar])
        worst[bar] = times
    mean[bar] = exp(logs[bar] / cells[bar])
    peer[bar] = $12
    sub(/ (with|[A-Za-z]*(Device|TopK)).*/, "", peer[bar]) # the library, without its call
}

{ bar = $1 == "sort" ? $1 " " substr($2, length($2) - 1) : $1 }

# A cell is skipped if the peer cannot do its work.
has_header && bar in label && $14 != "skip" {
    if (cell_fault() == "")
        add_cell(bar, $10 / $8)
    else if (!failed)
        complain("line " NR " " cell_fault())
}

function figure(times) {
    return sprintf("%.2f", hundredths(times) / 100)
}

function pixels(times) {
    return int(longest * times / greatest + 0.5)
}

function draw_text(x, y, attributes, text) {
    printf "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped(text)
}

# The chart has a background of its own, as a page's theme need not be the reader's system's.
function draw_frame(height,    i, figures, gpu) {
    gpu = machine
    sub(/,.*/, "", gpu)
    for (i = 1; i <= bars; i++)
        figures = figures " " label[name[i]] ": mean " figure(mean[name[i]]) ", worst " \
                  figure(worst[name[i]]) "."
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
    printf " viewBox=\"0 0 %d %d\" role=\"img\" aria-labelledby=\"title desc\"", width, height
    print " font-family=\"Helvetica, Arial, sans-serif\" font-size=\"14\">"
    print "<title id=\"title\">" title "</title>"
    print "<desc id=\"desc\">A bar chart." figures "</desc>"
    print "<style>"
    print ".card { fill: #fff; stroke: #888 } .win { fill: #3b82d6 } .loss { fill: #d9822b }"
    print ".worst { fill-opacity: 0.6 } text { fill: #222 } line { stroke: #222 }"
    print "@media (prefers-color-scheme: dark) {"
    print "  .card { fill: #181b20 } text { fill: #eee } line { stroke: #eee }"
    print "}"
    print "</style>"
    printf "<rect class=\"card\" x=\"0.5\" y=\"0.5\" width=\"%d\" height=\"%d\" rx=\"6\"/>\n",
           width - 1, height - 1
    draw_text(margin, 32, "font-size=\"17\" font-weight=\"bold\"", title)
    draw_text(margin, 54, "font-size=\"13\"", "The peer's time over parprim's for the same work, " \
              "over grids of types, sizes and kinds of data. Longer is faster.")
    draw_text(margin, 72, "font-size=\"13\"", gpu)
}

function draw_bar(times, kind, y,    end) {
    printf "<rect class=\"%s %s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n",
           kind, (times < 1 ? "loss" : "win"), left, y, pixels(times), thickness
    end = left + pixels(times > 1 ? times : 1) # clear of the peer's line
    draw_text(end + 7, y + thickness - 3, "font-size=\"13\"", figure(times) " " kind)
}

function draw_grid(bar, y) {
    draw_text(left - 10, y + thickness - 3, "text-anchor=\"end\" font-weight=\"bold\"", label[bar])
    draw_text(left - 10, y + 2 * thickness - 2, "text-anchor=\"end\" font-size=\"11\"",
              cells[bar] " cases, " peer[bar])
    draw_bar(mean[bar], "mean", y)
    draw_bar(worst[bar], "worst", y + thickness + 1)
}

function draw_peer(bottom,    x) {
    x = left + pixels(1)
    printf "<line x1=\"%d\" x2=\"%d\" y1=\"%d\" y2=\"%d\"/>\n", x, x, top - 8, bottom
    draw_text(x, top - 13, "text-anchor=\"middle\"", "peer = 1")
}

function draw(    i, bottom) {
    greatest = 1
    for (i = 1; i <= bars; i++)
        if (mean[name[i]] > greatest)
            greatest = mean[name[i]]
    bottom = top + bars * pitch
    draw_frame(bottom + margin / 2)
    for (i = 1; i <= bars; i++)
        draw_grid(name[i], top + (i - 1) * pitch)
    draw_peer(bottom - 8)
    print "</svg>"
}

END {
    for (i = 1; has_header && i <= bars; i++)
        if (!(name[i] in cells))
            complain(name[i] " has no cells")
    exit_if_failed()
    draw()
}
