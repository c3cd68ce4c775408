#!/bin/sh
# chart.awk draws what its CSV says, or nothing, and doc/speed.svg is up to date.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export LC_ALL=C
csv=$abs_top_srcdir/doc/speed.csv
svg=$abs_top_srcdir/doc/speed.svg
chart=$scratch/chart.svg

draw() {
    "${AWK:-awk}" -f "$abs_top_srcdir/bench/harness/chart.awk" >"$chart"
}

# same_chart COMMAND...: the CSV, passed through the command, gives the committed chart.
same_chart() {
    "$@" <"$csv" | draw && diff "$svg" "$chart"
}

with_byte_order_mark() {
    printf '\357\273\277' && cat
}

with_other_rows() {
    cat && printf '%s\n' sort/u32/geomean,,,,,,1.5000, argsort/u32/uniform/2^28,,,,,,,error
}

# refuses EDIT MESSAGE: after that edit by sed, there is the message and no chart.
refuses() {
    ! sed "$1" "$csv" | draw 2>"$scratch/said" && [ ! -s "$chart" ] &&
        grep -F "chart.awk: $2" "$scratch/said"
}

# lists PATTERN WORDS: the pattern's group in the chart's lines gives these words.
lists() {
    found=$(sed -n "s/$1/\\1/p" "$chart" | paste -sd ' ' -)
    echo "$found"
    [ "$found" = "$2" ]
}

# The rows take 2 ms, and CUB 2, but 8 for the scan, 1 for the reduction and 3 for top-k.
follows_figures() {
    sed -e 's/,ms,[^,]*,[^,]*/,ms,2,2/' -e '/^scan/s/,2,cub/,8,cub/' \
        -e '/^reduce/s/,2,cub/,1,cub/' -e '/^top-k/s/,2,cub/,3,cub/' "$csv" | draw &&
        lists '.*>\([0-9.]*\)&#215;.*' '4.00 1.00 0.50 1.00 1.00 1.00 1.00 1.00 1.00 1.50' &&
        lists '.* x="290" .*width="\([0-9]*\)".*' '360 90 45 90 90 90 90 90 90 135' &&
        lists '.*"loss".*width="\([0-9]*\)".*' 45 &&
        lists '<line x1="\([0-9]*\)".*' $((290 + 90)) &&
        grep '<desc.* Scan: 4\.00\..* Reduce: 0\.50\.' "$chart"
}

check "doc/speed.svg is what doc/speed.csv gives; if not, make chart" same_chart cat
check "CRLF gives the same chart" same_chart sed "s/\$/$(printf '\r')/"
check "so does a byte-order mark" same_chart with_byte_order_mark
check "so do other rows" same_chart with_other_rows
check "bars, figures and CUB's line follow the times" follows_figures

row='scan/i32/2^28'
check "an empty file" refuses d 'the first line is not row,unit,'
check "no header" refuses 1d 'the first line is not row,unit,'
check "a missing row" refuses 2d "$row is missing"
check "a row twice" refuses 2p "line 3: $row comes twice"
check "a short row" refuses '2s/,ok//' "line 2: $row has 7 fields"
check "a wrong output" refuses '2s/,ok/,wrong/' "line 2: $row did not pass its check"
check "no peer" refuses '2s/[^,]*,cub/,/' "line 2: $row was not timed beside CUB"
check "a rate" refuses '2s|,ms,|,Gop/s,|' "line 2: $row lacks two positive times"
for time in '' 0 -1 1x nan inf 1e+999; do
    check "our time '$time'" refuses "2s/,ms,[^,]*/,ms,$time/" "line 2: $row lacks two positive"
done
check "CUB's time 0" refuses '2s/[^,]*,cub/0,cub/' "line 2: $row lacks two positive times"
done_testing
