#!/bin/sh
# chart.awk draws what its CSV says, or nothing.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export LC_ALL=C
scripts=$abs_top_srcdir/bench/harness/grid
csv=$scratch/grids.csv
chart=$scratch/chart.svg

# Made-up times: ours are all 100 us.
{
    echo '# Card <A&B> (sm_90), parprim 9'
    echo grid,type,mode,input,length,rows,k,ours_us,ours_spread,peer_us,peer_spread,peer_name,ratio,check
    printf '%s,keys,normal,1024,0,0,100,0,%s,0,CUB 9.9 DeviceSort,1,ok\n' \
        sort,bf16 50 sort,bf16 800 sort,f32 400 sort,u32 400 sort,u64 99.9 named,u32 1 rows,f32 100 \
        top-k-unsorted,f32 100 top-k-sorted,f32 100 table,u32 100 table-roomy,u64 300
} >"$csv"

# draw EDIT: the chart of the CSV after that edit by sed.
draw() {
    sed "$1" "$csv" | "${AWK:-awk}" -f "$scripts/cells.awk" -f "$scripts/chart.awk" >"$chart"
}

# lists PATTERN WORDS: the pattern's group in the chart's lines gives these words.
lists() {
    found=$(sed -n "s/$1/\\1/p" "$chart" | paste -sd ' ' -)
    echo "$found"
    [ "$found" = "$2" ]
}

follows_figures() {
    draw '' &&
        lists '.*>\([0-9.]*\) mean<.*' '2.00 4.00 0.99 1.00 1.00 1.00 1.00 3.00' &&
        lists '.*>\([0-9.]*\) worst<.*' '0.50 4.00 0.99 1.00 1.00 1.00 1.00 3.00' &&
        lists '.*"mean .*width="\([0-9]*\)".*' '220 440 110 110 110 110 110 330' &&
        lists '.*"worst loss".*width="\([0-9]*\)".*' '55 110' &&
        lists '<line x1="\([0-9]*\)".*' $((200 + 110)) &&
        grep '>2 cases, CUB 9.9<' "$chart" && grep '>Card &lt;A&amp;B> (sm_90)<' "$chart"
}

same_chart() {
    draw '' && mv "$chart" "$scratch/plain" && draw "$1" && diff "$scratch/plain" "$chart"
}

# refuses EDIT MESSAGE: there is the message and no chart.
refuses() {
    ! draw "$1" 2>"$scratch/said" && [ ! -s "$chart" ] && grep -F "chart.awk: $2" "$scratch/said"
}

check "bars, figures and the peer's line follow the times" follows_figures
check "CRLF gives the same chart" same_chart "s/\$/$(printf '\r')/"
check "so does a byte-order mark" same_chart "1s/^/$(printf '\357\273\277')/"
check "an empty file" refuses d 'the file must begin'
check "no header" refuses 2d 'the file must begin'
check "a missing grid" refuses /^rows/d 'rows has no cells'
check "a short line" refuses '3s/,ok//' 'line 3 has 13 fields'
check "a wrong output" refuses '3s/,ok/,wrong/' 'line 3 did not pass its check'
check "a grid that was skipped" refuses '/^rows/s/,ok/,skip/' 'rows has no cells'
for time in '' 0 -1 1x nan inf; do
    check "our time '$time'" refuses "3s/,100,/,$time,/" 'line 3 lacks two positive times'
done
check "the peer's time 0" refuses '3s/,50,/,0,/' 'line 3 lacks two positive times'
done_testing
