# Draws one grid of `parprim-grids --csv`, `sort` by default, as SVG heat maps of size against
# distribution, a panel for each type and mode. An input may lack a size in all panels alike.
#
# Usage: LC_ALL=C awk [-v grid=table] -f cells.awk -f heat-map.awk FILE.csv >FILE.svg
# If a cell is missing or unfit, it says so, prints no SVG and exits with 1.

BEGIN {
    program = "heat-map.awk"
    grid = grid == "" ? "sort" : grid

    # Each class of ratios begins at its floor. Orange and blue differ for the colour-blind too.
    classes = split("0,0.7,0.97,1.1,1.5,2,3", floors)
    split("#9c2f00,#f5933a,#e4e4e4,#c5dcf2,#8fbce6,#4f93d2,#1f62a8", colours)
    first_tie = 3

    # In pixels.
    margin = 20
    left = 120 # where the first panel begins
    top = 128
    cell_width = 21
    cell_height = 15
    gap = 14   # between two panels
    above = 20 # for a panel's title
    below = 30 # for its sizes
}

# Why this line cannot be drawn, or "".
function fault() {
    if (cell_fault() != "")
        return cell_fault()
    if ($5 !~ /^[1-9][0-9]*$/)
        return "has no length"
    if (($2, $3, $4, $5) in ratio)
        return "comes twice"
    if ($14 == "ok" && peer != "" && $12 != peer)
        return "has another peer than " peer
    return ""
}

# Lists keep the order in which their items first come.
function enlist(list, item) {
    if (!((list, item) in is_listed))
        member[list, ++members[list]] = item
    is_listed[list, item] = 1
}

has_header && $1 == grid {
    sub(/ with .*/, "", $12) # one peer, in its best configuration for the cell
    if (fault() != "")
        complain("line " NR ": " $2 "/" $3 "/" $4 "/" $5 " " fault())
    ratio[$2, $3, $4, $5] = is_time($8) && $14 == "ok" ? $10 / $8 : "skip"
    if ($14 == "ok" && peer == "")
        peer = $12
    enlist("types", $2)
    enlist("modes", $3)
    enlist("inputs of " $2, $4)
    enlist("sizes", $5)
    has_size[$4, $5] = 1
}

function text_at(x, y, attributes, text) {
    return sprintf("<text x=\"%d\" y=\"%d\"%s>", x, y, attributes) escaped(text) "</text>"
}

function box_at(x, y, class) {
    return sprintf("<use href=\"#cell\" class=\"%s\" x=\"%d\" y=\"%d\"/>", class, x, y)
}

function class_of(times,    class) {
    for (class = classes; times < floors[class] + 0; class--)
        ;
    return class
}

# The picture is kept until all its cells have been found.
function keep(element) {
    body[++elements] = element
}

# A loss also shows its ratio.
function draw_cell(x, y, times,    class) {
    if (times == "skip") {
        keep(box_at(x, y, "skip"))
        return
    }
    class = class_of(times)
    keep(box_at(x, y, "c" class))
    cells++
    logs += log(times)
    if (worst == "" || times < worst)
        worst = times
    if (class < first_tie) {
        losses++
        keep(text_at(x + cell_width / 2, y + cell_height - 4, " class=\"on" class "\"",
                     sprintf(".%02d", hundredths(times))))
    }
}

# Only the powers of two are named, by their exponents.
function draw_sizes(x, y,    column, size, exponent) {
    for (column = 1; column <= members["sizes"]; column++) {
        size = member["sizes", column]
        exponent = int(log(size) / log(2) + 0.5)
        if (2 ^ exponent == size + 0)
            keep(text_at(x + (column - 0.5) * cell_width, y, " class=\"size\"", exponent))
    }
}

function draw_panel(x, y, type, mode,    inputs, row, column, input, size) {
    inputs = "inputs of " type
    keep(text_at(x, y - 6, " font-weight=\"bold\"", toupper(type) ", " mode))
    for (row = 1; row <= members[inputs]; row++) {
        input = member[inputs, row]
        if (x == left)
            keep(text_at(x - 6, y + row * cell_height - 4, " class=\"input\"", input))
        for (column = 1; column <= members["sizes"]; column++) {
            size = member["sizes", column]
            if ((type, mode, input, size) in ratio)
                draw_cell(x + (column - 1) * cell_width, y + (row - 1) * cell_height,
                          ratio[type, mode, input, size])
            else if ((input, size) in has_size && !missing++)
                complain(type "/" mode "/" input "/" size " is missing")
        }
    }
    draw_sizes(x, y + members[inputs] * cell_height + 12)
}

function draw_panels(    type, mode, pitch) {
    pitch = members["sizes"] * cell_width + gap
    width = left + members["modes"] * pitch - gap + margin
    width = width < 960 ? 960 : width # for the heading
    height = top
    for (type = 1; type <= members["types"]; type++) {
        for (mode = 1; mode <= members["modes"]; mode++)
            draw_panel(left + (mode - 1) * pitch, height + above, member["types", type],
                       member["modes", mode])
        height += above + members["inputs of " member["types", type]] * cell_height + below
    }
}

function print_style(    class) {
    print "<style>"
    print ".card { fill: #fff; stroke: #888 } text { fill: #222 } .skip { fill: none; stroke: #bbb }"
    print ".input { text-anchor: end; font-size: 11px } .size { text-anchor: middle; font-size: 11px }"
    print ".on1, .on2 { text-anchor: middle; font-size: 10px } .on1 { fill: #fff }"
    for (class = 1; class <= classes; class++)
        print ".c" class " { fill: " colours[class] " }"
    print "</style>"
    printf "<defs><rect id=\"cell\" width=\"%d\" height=\"%d\"/></defs>\n", cell_width - 1,
           cell_height - 1
}

function print_legend(y,    class, x) {
    for (class = 1; class <= classes + 1; class++) {
        x = margin + (class - 1) * 110
        print box_at(x, y, class > classes ? "skip" : "c" class)
        print text_at(x + cell_width + 4, y + cell_height - 4, "",
                      class > classes ? "not run" : \
                      class == 1 ? "below " floors[2] : "from " floors[class])
    }
}

# The picture has a background of its own, as a page's theme need not be the reader's system's.
function print_picture(    title, figures, i) {
    title = "Speed of parprim's " grid " relative to " peer
    figures = sprintf("%d cells: geometric mean %.2f, worst %.2f, and %d below %s.", cells,
                      exp(logs / cells), hundredths(worst) / 100, losses, floors[first_tie])
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", width, height
    printf " viewBox=\"0 0 %d %d\" role=\"img\" aria-labelledby=\"title desc\"", width, height
    print " font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">"
    print "<title id=\"title\">" escaped(title) "</title>"
    print "<desc id=\"desc\">Heat maps of the peer's time over parprim's. " figures "</desc>"
    print_style()
    printf "<rect class=\"card\" x=\"0.5\" y=\"0.5\" width=\"%d\" height=\"%d\" rx=\"6\"/>\n",
           width - 1, height - 1
    print text_at(margin, 32, " font-size=\"17\" font-weight=\"bold\"", title)
    print text_at(margin, 54, "", machine)
    print text_at(margin, 72, "", "The peer's time over parprim's, so orange is a loss. " \
                  "Columns are sizes, named by their power of two.")
    print text_at(margin, 90, "", figures)
    print_legend(102)
    for (i = 1; i <= elements; i++)
        print body[i]
    print "</svg>"
}

END {
    if (has_header && peer == "")
        complain("no cell of the grid " grid " was timed")
    else if (has_header)
        draw_panels()
    exit_if_failed()
    print_picture()
}
