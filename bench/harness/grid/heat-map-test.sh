#!/bin/sh
# heat-map.awk draws what its CSV says, or nothing.
set -u
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export LC_ALL=C
scripts=$abs_top_srcdir/bench/harness/grid
csv=$scratch/grid.csv
map=$scratch/map.svg

# Made-up times: ours are all 100 us, and the peer's lie on and beside the edges of the classes.
{
    echo '# Card <A&B> (sm_90), parprim 9'
    echo grid,type,mode,input,length,rows,k,ours_us,ours_spread,peer_us,peer_spread,peer_name,ratio,check
    printf 'sort,%s,0,0,100,0,%s,0,CUB 9.9 Sort,1,ok\n' \
        f32,keys,normal,1024 69.9 f32,keys,normal,3000 70 \
        f32,keys,zipf,1024 96.9 f32,keys,zipf,3000 97 \
        f32,pairs,normal,1024 110 f32,pairs,normal,3000 150 \
        f32,pairs,zipf,1024 200 f32,pairs,zipf,3000 300 \
        u64,keys,text,1024 100 u64,keys,text,3000 100 u64,pairs,text,1024 900
    echo sort,u64,pairs,text,3000,0,0,,,,,,,skip
    echo rows,f32,pairs,normal,32000,8,0,,,,,,,error
} >"$csv"

# draw EDIT: the picture of the CSV after that edit by sed.
draw() {
    sed "$1" "$csv" | "${AWK:-awk}" -f "$scripts/cells.awk" -f "$scripts/heat-map.awk" >"$map"
}

# shows PATTERN WORDS: the pattern's groups, in the lines below the legend, give these words.
shows() {
    draw '' || return
    found=$(sed -n "1,/not run/d; s/$1/\\1/p" "$map" | paste -sd ' ' -)
    echo "$found"
    [ "$found" = "$2" ]
}

says() {
    draw '' && grep -F "$1" "$map"
}

same_picture() {
    draw '' && cp "$map" "$scratch/plain.svg" && draw "$1" && cmp "$scratch/plain.svg" "$map"
}

# refuses EDIT MESSAGE
refuses() {
    ! draw "$1" 2>"$scratch/said" && [ ! -s "$map" ] && grep -F "heat-map.awk: $2" "$scratch/said"
}

check "colours follow the times" \
    shows '<use.* class="\([a-z0-9]*\)".*' 'c1 c2 c2 c3 c4 c5 c6 c7 c3 c3 c7 skip'
check "sizes run across, and modes side by side" \
    shows '<use.* x="\([0-9]*\)".*' '120 141 120 141 176 197 176 197 120 141 176 197'
check "distributions run down, and types one below another" \
    shows '<use.* y="\([0-9]*\)".*' '148 148 163 163 148 148 163 163 228 228 228 228'
check "only losses show their ratios" shows '.*class="on.">\(.*\)<.*' '.69 .70 .96'
check "each panel has its title" \
    shows '.*"bold">\(.*\)<.*' 'F32, keys F32, pairs U64, keys U64, pairs'
check "each type has its own distributions" shows '.*"input">\(.*\)<.*' 'normal zipf text'
check "only powers of two are named" shows '.*"size">\(.*\)<.*' '10 10 10 10'
check "it names the GPU" says '>Card &lt;A&amp;B> (sm_90), parprim 9<'
check "it names the peer" says 'relative to CUB 9.9 Sort<'
check "it sums up" says '11 cells: geometric mean 1.40, worst 0.69, and 3 below 0.97.'
check "an input may lack a size in all panels" draw '/zipf,1024/d'
check "a peer's configurations are one peer" same_picture '4s/9.9 Sort/& with an option/'
check "CRLF gives the same picture" same_picture "s/\$/$(printf '\r')/"
check "so does a byte-order mark" same_picture "1s/^/$(printf '\357\273\277')/"

cell='line 3: f32/keys/normal/1024'
check "an empty file" refuses d 'the file must begin'
check "no machine" refuses 1d 'the file must begin'
check "no header" refuses 2d 'the file must begin'
check "no sort" refuses '/^sort/d' 'no cell of the grid sort was timed'
check "a missing cell" refuses 5d 'f32/keys/zipf/1024 is missing'
check "a cell twice" refuses 3p 'line 4: f32/keys/normal/1024 comes twice'
check "a short line" refuses '3s/,ok//' "$cell has 13 fields"
check "no length" refuses '3s/1024/x/' 'line 3: f32/keys/normal/x has no length'
check "a wrong output" refuses '3s/,ok/,wrong/' "$cell did not pass its check"
check "two peers" refuses '4s/9.9 Sort/3.0/' 'line 4: f32/keys/normal/3000 has another peer'
for time in '' 0 -1 nan; do
    check "our time '$time'" refuses "3s/,100,/,$time,/" "$cell lacks two positive times"
done
check "the peer's time 0" refuses '3s/69.9/0/' "$cell lacks two positive times"
done_testing
