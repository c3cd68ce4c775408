#!/bin/sh
# Runs the examples as a user does, on the CPU and the GPU, and prints TAP. Start it in the build
# directory. The expected outputs come from Perl, so both back ends must give the same bytes.
set -u
LC_ALL=C
PARPRIM_DEVICE=host
export LC_ALL PARPRIM_DEVICE

scan=./examples/scan
ngrams=./examples/ngrams
cell_lists=./examples/cell-lists
hash_join=./examples/hash-join
voxels=./examples/voxels
bfs=./examples/bfs
pricing_summary=./examples/pricing-summary
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
number=0
failures=0
skip_reason=

# expect NAME COMMAND...: one test, which passes if the command succeeds.
expect() {
    number=$((number + 1))
    title="$number - ${PARPRIM_DEVICE:-any}: $1"
    shift
    : >"$work/out"
    : >"$work/err"
    if [ -n "$skip_reason" ]; then
        echo "ok $title # SKIP $skip_reason"
    elif "$@"; then
        echo "ok $title"
    else
        echo "not ok $title"
        sed 's/^/# /' "$work/out" "$work/err"
        failures=$((failures + 1))
    fi
}

run() {
    "$@" >"$work/out" 2>"$work/err"
}

# prints INPUT COMMAND...: the command succeeds with the output expected for that input.
prints() {
    expected=$work/$1.expected
    shift
    run "$@" && cmp -s "$expected" "$work/out"
}

# fails STATUS MESSAGE COMMAND...: the command prints the message and no result.
fails() {
    status=$1 message=$2
    shift 2
    run "$@"
    [ $? -eq "$status" ] && grep -qF -e "$message" "$work/err" && [ ! -s "$work/out" ]
}

# says STREAM PATTERN COMMAND...: the command succeeds, with the pattern in out or err.
says() {
    stream=$1 pattern=$2
    shift 2
    run "$@" && grep -q -e "$pattern" "$work/$stream"
}

in_shares() {
    prints "$1" "$ngrams" --table-keys="$2" "$work/$1" && grep -q '^shares ' "$work/err"
}

# piped INPUT ARGUMENT...
piped() {
    input=$1
    shift
    # shellcheck disable=SC2002 # a pipe, unlike a file, cannot seek
    cat "$work/$input" | "$ngrams" "$@"
}

# piped_in_shares INPUT TABLE-KEYS
piped_in_shares() {
    prints "$1" piped "$1" --table-keys="$2" - && grep -q '^shares ' "$work/err"
}

# Standard input is a file, of which another program has read a line.
after_a_line() {
    { echo skipped && cat "$work/$1"; } >"$work/with-line"
    { read -r _ && "$ngrams" --table-keys="$2"; } <"$work/with-line"
}

# within MEGABYTES COMMAND...: of address space. Each thread would take some for its stack.
within() (
    # shellcheck disable=SC3045 # where the shell lacks it, the tests are skipped
    ulimit -v $(($1 * 1024)) || exit
    shift
    export PARPRIM_THREADS=1
    "$@"
)

# zeros MEGABYTES COMMAND...: pipes so many to it.
zeros() {
    bytes=$(($1 * 1000000))
    shift
    head -c "$bytes" /dev/zero | "$@"
}

in_shares_for_memory() {
    perl -e 'srand 1; print pack "N*", map { rand 2**32 } 1 .. 750000' >"$work/distinct" &&
        says out '^distinct  *2999993$' within 256 "$ngrams" "$work/distinct" &&
        grep -q '^shares ' "$work/err"
}

onto_full_disk() {
    "$@" >/dev/full
}

reference() {
    perl -e '
        binmode STDIN;
        my $text = do { local $/; <STDIN> } // "";
        my $sequences = length($text) < 8 ? 0 : length($text) - 7;
        my (%count, $rank, $covered);
        $count{substr $text, $_, 8}++ for 0 .. $sequences - 1;
        my @keys = sort { $count{$b} <=> $count{$a} or $a cmp $b } keys %count;
        printf "bytes      %d\nsequences  %d\ndistinct   %d\n", length $text, $sequences, 0 + @keys;
        print "\nrank       count  coverage  sequence\n" if @keys;
        for my $key (splice @keys, 0, 20) {
            $covered += $count{$key};
            (my $shown = $key) =~ s/(["\\])/\\$1/g;
            $shown =~ s/\n/\\n/g;
            $shown =~ s/([^ -~])/sprintf "\\x%02x", ord $1/ge;
            printf qq(%4d %11d %8.3f%%  "%s"\n), ++$rank, $count{$key},
                100 * $covered / $sequences, $shown;
        }'
}

# make_input NAME: writes the value of the Perl expression on standard input, and its reference.
make_input() {
    if ! perl -e 'binmode STDOUT; srand 1; print eval <STDIN>; die $@ if $@' >"$work/$1" ||
        ! reference <"$work/$1" >"$work/$1.expected"; then
        echo "Bail out! Perl could not make the input $1"
        exit 1
    fi
}

inputs=
while read -r name expression; do
    printf '%s\n' "$expression" | make_input "$name" || exit 1
    inputs="$inputs $name"
done <<'EOF'
empty          ""
seven-bytes    "1234567"
eight-bytes    "12345678"
escapes        "\e[2J\"\\\n\r\t\0\x7f\x80\xff%s caf\xc3\xa9\r\n"
all-bits-equal "\0" x 70000, "\xff" x 70001
one-read       "abcd" x 16384
ties           map { chr } (0 .. 255) x 3
words          map { ("the", "of", "scan", "sort", "table\n", "key")[rand rand 6] . " " } 1 .. 50000
random         map { chr rand 256 } 1 .. 100000
random-at-end  "ab" x 50000, map { chr rand 256 } 1 .. 20000
many-batches   "a rose is " x 130000
growing        map { chr rand 256 } 1 .. 300000
EOF
echo '3 4 8 9 14 23 25 31' >"$work/scan.expected"

# seeded_perl PROGRAM ARGUMENT...: runs the program with the examples' random numbers.
seeded_perl() {
    program=$1
    shift
    perl -e '
        my $state = 2025;
        sub random {
            $state ^= $state << 13 & 0xffffffff;
            $state ^= $state >> 17;
            $state ^= $state << 5 & 0xffffffff;
        }' -e "$program" "$@"
}

# all_pairs PARTICLES CELLS: the output of cell-lists, from trying every pair of the same particles.
# shellcheck disable=SC2016 # for Perl to expand
all_pairs() {
    seeded_perl '
        my ($count, $side) = @ARGV;
        my ($box, @position, @velocity) = 2**32;
        for (1 .. 3 * $count) {
            push @position, random;
            push @velocity, (random() >> 6) - 2**25;
        }
        print "step  close pairs  fullest cell\n";
        for my $step (1 .. 4) {
            $position[$_] = ($position[$_] + $velocity[$_]) % $box for 0 .. $#position;
            my ($pairs, $fullest, %cell) = (0, 0);
            for my $i (0 .. $count - 1) {
                my $held = ++$cell{join " ", map { $position[3 * $i + $_] * $side >> 32 } 0 .. 2};
                $fullest = $held if $held > $fullest;
                for my $j (0 .. $i - 1) {
                    my $sum = 0;
                    for my $axis (0 .. 2) {
                        my $gap = abs($position[3 * $i + $axis] - $position[3 * $j + $axis]);
                        $sum += ($gap < $box / 2 ? $gap : $box - $gap)**2;
                    }
                    $pairs++ if $sum < int($box / $side)**2;
                }
            }
            printf "%4d %12d %13d\n", $step, $pairs, $fullest;
        }' "$@"
}

# line_totals LINES LAST_DAY: the output of pricing-summary.
# shellcheck disable=SC2016 # for Perl to expand
line_totals() {
    seeded_perl '
        my ($count, $last_day, %sums) = @ARGV;
        for my $i (0 .. $count - 1) {
            my $quantity = 1 + random() % 50;
            my $price = $quantity * (90000 + random() % 120000);
            my ($discount, $tax, $day) = (random() % 11, random() % 9, random() % 2500);
            next if $day > $last_day;
            my $key = ($day + 15 > 1263 ? "N" : $i % 2 ? "R" : "A") . ($day > 1263 ? "O" : "F");
            my @terms = ($quantity, $price * (100 - $discount) * (100 + $tax), $discount, 1);
            $sums{$key}[$_] += $terms[$_] for 0 .. 3;
        }
        print "flag  status     quantity     charge in cents  mean discount      lines\n";
        for my $key (sort keys %sums) {
            my ($quantity, $charge, $discount, $lines) = @{$sums{$key}};
            printf "%4s %7s %12d %19d %13.4f%% %10d\n", split(//, $key), $quantity,
                $charge / 10000, $discount / $lines, $lines;
        }' "$@"
}

# needed_parts ORDERS PRODUCTS: the output of hash-join.
# shellcheck disable=SC2016 # for Perl to expand
needed_parts() {
    seeded_perl '
        my ($orders, $products) = @ARGV;
        my ($matches, $total, $rank, @parts_of, %needed) = (0, 0);
        for (1 .. 4 * $products) {
            my $product = random() % $products;
            push @{$parts_of[$product]}, random() % $products;
        }
        for (1 .. $orders) {
            my $product = random() % $products;
            my $quantity = 1 + random() % 100;
            for my $part (@{$parts_of[$product]}) {
                $matches++;
                $needed{$part} += $quantity;
                $total += $quantity;
            }
        }
        my @parts = sort { $needed{$b} <=> $needed{$a} or $a <=> $b } keys %needed;
        printf "matches  %d\nparts    %d\nneeded   %d\n", $matches, 0 + @parts, $total;
        print "\nrank      part        needed\n" if @parts;
        printf "%4d %9d %13d\n", ++$rank, $_, $needed{$_} for splice @parts, 0, 10;' "$@"
}

# hit_voxels POINTS SIDE: the output of voxels.
# shellcheck disable=SC2016 # for Perl to expand
hit_voxels() {
    seeded_perl '
        my ($points, $side, %held, @sums) = @ARGV;
        for (1 .. $points) {
            my $x = random() >> 16;
            my $y = random() >> 16;
            my $z = ($x * $y >> 17) + (random() >> 20);
            $held{pack "n3", map { $_ * $side >> 16 } $x, $y, $z}++;
        }
        my @voxels = sort { $held{$b} <=> $held{$a} or $a cmp $b } keys %held;
        for my $voxel (@voxels) {
            $sums[$_] += vec $voxel, $_, 16 for 0 .. 2;
        }
        printf "points   %d\nvoxels   %d\n", $points, 0 + @voxels;
        printf "centre   %.4f %.4f %.4f\n", map { $_ / @voxels } @sums;
        printf "fullest  %d %d %d holds %d\n", unpack("n3", $voxels[0]), $held{$voxels[0]};' "$@"
}

# work_out REFERENCE CASES: writes the expected output of each case, which is two numbers.
work_out() {
    for numbers in $2; do
        if ! "$1" "${numbers%-*}" "${numbers#*-}" >"$work/$1-$numbers.expected"; then
            echo "Bail out! Perl could not work out $1 for $numbers"
            exit 1
        fi
    done
}

# agrees REFERENCE CASE PROGRAM ARGUMENT...: given the case and the arguments, the program prints
# what the reference did.
agrees() {
    reference=$1 numbers=$2 program=$3
    shift 3
    prints "$reference-$numbers" "$program" "${numbers%-*}" "${numbers#*-}" "$@"
}

# As PARTICLES-CELLS: one particle, the smallest box, several to a cell, and mostly empty cells.
boxes='1-3 100-3 400-5 500-41'
work_out all_pairs "$boxes"
# As ORDERS-PRODUCTS: no match, one group, tied groups, and many orders to a product.
joins='0-5 50-1 20-5000 20000-300'
work_out needed_parts "$joins"
# As POINTS-SIDE: idle workers, one voxel, voxels that workers share, and tables that must grow.
clouds='1-8 500-1 10001-12 2400-65536'
work_out hit_voxels "$clouds"
# As LINES-LAST_DAY: no line shipped, some groups, all groups, and no line left out.
ledgers='1-0 300-1000 20000-2436 700-2500'
work_out line_totals "$ledgers"

# distances [START] <EDGES: the output of bfs.
# shellcheck disable=SC2016 # for Perl to expand
distances() {
    perl -e '
        my ($edges, $distance, %next) = (0, 0);
        while (<STDIN>) {
            my ($from, $to) = split;
            push @{$next{$from}}, $to;
            push @{$next{$to}}, $from;
            $edges++;
        }
        my $start = $ARGV[0] // (sort { length $a <=> length $b or $a cmp $b } keys %next)[0];
        printf "vertices  %d\nedges     %d\nstart     %s\n", 0 + keys %next, $edges, $start;
        print "\ndistance    vertices  their edges\n";
        my %seen = ($start, 1);
        for (my @frontier = $start; @frontier;) {
            my @reached = map { @{$next{$_}} } @frontier;
            printf "%8d %11d %12d\n", $distance++, 0 + @frontier, 0 + @reached;
            @frontier = grep { !$seen{$_}++ } @reached;
        }
        printf "\nreached   %d\n", 0 + keys %seen;' "$@"
}

graphs=
while read -r name expression; do
    if ! perl -e 'srand 1; print map "$_\n", eval shift; die $@ if $@' "$expression" >"$work/$name" ||
        ! distances <"$work/$name" >"$work/$name.expected"; then
        echo "Bail out! Perl could not make the graph $name"
        exit 1
    fi
    graphs="$graphs $name"
done <<'EOF'
loop      "5 5"
small     "10 2", "2 3", "3 10", "3 10", "3 18446744073709551615", "7 1234"
path      map { "$_ " . ($_ + 1) } 0 .. 200
star      "0 1", map { "1 $_" } 2 .. 70000
power-law map { int(rand rand rand 9000) . " " . int rand 9000 } 1 .. 20000
EOF
distances 1234 <"$work/small" >"$work/small-from-1234.expected"

# edited EDIT ARGUMENT...: runs bfs on the small graph, whose text the Perl code has changed.
edited() {
    edit=$1
    shift
    perl -0777 -pe "$edit" "$work/small" | "$bfs" "$@" -
}

test_results() {
    expect "scan prints running sums" prints scan "$scan"
    for name in $inputs; do
        expect "ngrams counts $name" prints "$name" "$ngrams" "$work/$name"
    done
    expect "ngrams counts words in shares" in_shares words 100
    expect "ngrams counts random in shares" in_shares random 10000
    expect "ngrams counts random-at-end in shares" in_shares random-at-end 3000
    expect "ngrams counts in shares smaller than its ranking" in_shares ties 16
    expect "ngrams counts a pipe in shares" piped_in_shares words 100
    expect "ngrams counts a pipe that fills its table late" piped_in_shares random-at-end 3000
    expect "ngrams fills its table exactly" prints ties "$ngrams" --table-keys=256 "$work/ties"
    expect "ngrams names its device" says err '^device  *[^ ]' "$ngrams" "$work/empty"
    for box in $boxes; do
        expect "cell-lists finds the pairs of $box" agrees all_pairs "$box" "$cell_lists"
    done
    for join in $joins; do
        expect "hash-join ranks the parts of $join" agrees needed_parts "$join" "$hash_join"
    done
    for cloud in $clouds; do
        expect "voxels reduces $cloud" agrees hit_voxels "$cloud" "$voxels"
        expect "voxels reduces $cloud in 4 contexts" agrees hit_voxels "$cloud" "$voxels" 4
    done
    for graph in $graphs; do
        expect "bfs searches the graph $graph" prints "$graph" "$bfs" "$work/$graph"
    done
    expect "bfs starts elsewhere" prints small-from-1234 "$bfs" "$work/small" 1234
    for ledger in $ledgers; do
        expect "pricing-summary totals $ledger" agrees line_totals "$ledger" "$pricing_summary"
    done
}

test_results

expect "ngrams reads a pipe" prints words piped words
expect "ngrams reads a pipe as -, in shares" prints random piped random --table-keys=30000 -
expect "ngrams restarts where its input began" prints random after_a_line random 30000
expect "ngrams has help" says out '^Usage: ngrams' "$ngrams" --help
expect "a missing file" fails 1 "$work/missing: No such file" "$ngrams" "$work/missing"
expect "a file name after --" fails 1 "--help: No such file" "$ngrams" -- --help
expect "a directory" fails 1 "$work: Is a directory" "$ngrams" "$work"
expect "two files" fails 2 "only one file" "$ngrams" "$work/ties" "$work/ties"
expect "an unknown option" fails 2 "--top: unknown option" "$ngrams" --top
for keys in '' 15 -20 1e6; do
    expect "--table-keys=$keys" fails 2 "16 or more" "$ngrams" --table-keys="$keys" "$work/ties"
done
expect "cell-lists has help" says out '^Usage: cell-lists' "$cell_lists" --help
for particles in '' 0 -5 1e3 100000001 --steps; do
    expect "PARTICLES=$particles" fails 2 "PARTICLES is '$particles'" "$cell_lists" "$particles"
done
for cells in 2 513; do
    expect "CELLS=$cells" fails 2 "from 3 to 512" "$cell_lists" 10 "$cells"
done
expect "three numbers" fails 2 "too many arguments" "$cell_lists" 10 10 10
expect "hash-join has help" says out '^Usage: hash-join' "$hash_join" --help
for orders in '' -1 1e3; do
    expect "ORDERS=$orders" fails 2 "ORDERS is '$orders'" "$hash_join" "$orders"
done
expect "PRODUCTS=0" fails 2 "PRODUCTS is '0'" "$hash_join" 10 0
expect "three numbers for hash-join" fails 2 "too many arguments" "$hash_join" 10 10 10
expect "pricing-summary has help" says out '^Usage: pricing-summary' "$pricing_summary" --help
expect "LAST_DAY=2501" fails 2 "from 0 to 2500" "$pricing_summary" 10 2501
expect "voxels has help" says out '^Usage: voxels' "$voxels" --help
expect "POINTS=0" fails 2 "POINTS is '0'" "$voxels" 0
for side in 0 65537; do
    expect "SIDE=$side" fails 2 "from 1 to 65536" "$voxels" 10 "$side"
done
for contexts in 0 33; do
    expect "CONTEXTS=$contexts" fails 2 "from 1 to 32" "$voxels" 10 10 "$contexts"
done
expect "four numbers for voxels" fails 2 "too many arguments" "$voxels" 10 10 10 10
while read -r form edit; do
    expect "bfs reads $form" prints small edited "$edit"
done <<'EOF'
crlf           s/\n/\r\n/g
cr             s/\n/\r/g
no-last-end    s/\n$//
byte-order     s/^/\xef\xbb\xbf/
tabs           s/ /\t\t/g
padding        s/ /  /g; s/^/ /gm; s/$/ \t/gm
commas         s/ /, /g
semicolons     s/ /;/g; s/$/;;/gm
floats         s/(\d+)/$1.0/g
quotes         s/ /,/g; s/(\d+)/"$1"/g
header         s/ /,/g; s/^/"from, first",to node\n/
comments       s/^/# Nodes: 6, edges: 6\n% sym\n\n/; s/2 3/2 3 # a, b/
empty-rows     s/ /,/g; s/\n/\n,\n\n/g
EOF
expect "bfs ignores weights" prints small edited 's/ /;/g; s/\n/;0,5;x\n/g' --weights
while IFS='|' read -r message edit; do
    expect "bfs says $message" fails 1 "$message" edited "$edit"
done <<'EOF'
-:1: 3 fields|s/\n/ 1\n/g
-:2: '23' is one field|s/2 3/23/; s/\n/\r\n/g
-:2: '' is no vertex|s/2 3/,3/
-:2: '-2' is no vertex|s/2 3/-2 3/
-:1: '1.000' is no vertex|s/10/1.000/
-:2: '#N/A' is no vertex|s/2 3/#N\/A 3/
-:2: '#REF!' is no vertex|s/2 3/#REF! 3/
-:1: 'x' is no vertex|s/10/x/
-:2: 'c' is no vertex|s/^/a b\nc d\n/
'1,234' is no vertex|s/ 1234/;1,234/
'18446744073709551616' is no vertex|s/615/616/
UTF-16|s/(.)/$1\0/gs; s/^/\xff\xfe/
Matrix Market|s/^/%%MatrixMarket matrix coordinate\n/
longer than 4096|s/ /" " x 5000/e
no edges|s/^/#/gm
EOF
expect "bfs has help" says out '^Usage: bfs' "$bfs" --help
expect "bfs without a file" fails 2 "FILE is missing" "$bfs" --weights
expect "bfs with a missing file" fails 1 "$work/missing: No such file" "$bfs" "$work/missing"
expect "bfs with a directory" fails 1 "$work: Is a directory" "$bfs" "$work"
expect "an unknown option for bfs" fails 2 "--directed: unknown option" "$bfs" --directed x
expect "three operands for bfs" fails 2 "too many arguments" "$bfs" "$work/small" 2 3
expect "START=-1" fails 2 "START must be" "$bfs" "$work/small" -1
expect "a START that is no vertex" fails 1 "no edge has the vertex 4" "$bfs" "$work/small" 4
expect "a library error in hash-join" fails 1 parprim_context_create \
    env PARPRIM_DEVICE=999 "$hash_join"
expect "a library error in voxels" fails 1 parprim_context_create env PARPRIM_DEVICE=999 "$voxels"
expect "a library error in cell-lists" fails 1 parprim_context_create \
    env PARPRIM_DEVICE=999 "$cell_lists"
expect "a library error in scan" fails 1 parprim_context_create env PARPRIM_DEVICE=999 "$scan"
expect "a library error in ngrams" fails 1 parprim_context_create \
    env PARPRIM_DEVICE=999 "$ngrams" "$work/ties"

# Sanitizers reserve more address space than these limits.
run within 160 "$scan" || skip_reason="no example runs within 160 MB of address space"
expect "ngrams counts more zeros than fit in memory" says out '^ *1  *169999993 ' \
    zeros 170 within 160 "$ngrams"
expect "ngrams takes shares when its table cannot grow" in_shares_for_memory
expect "voxels holds the voxels that are hit, not the grid" says out '^points  *6000000$' \
    within 256 "$voxels" 6000000 200

skip_reason=
: >"$work/locked"
chmod 0 "$work/locked"
[ -r "$work/locked" ] && skip_reason="this user can read any file"
expect "an unreadable file" fails 1 "locked: Permission denied" "$ngrams" "$work/locked"

skip_reason=
[ -c /dev/full ] || skip_reason="no /dev/full"
expect "a failed write in scan" fails 1 "standard output: No space" onto_full_disk "$scan"
expect "a failed write in ngrams" fails 1 "standard output: No space" \
    onto_full_disk "$ngrams" "$work/ties"
expect "a failed write in cell-lists" fails 1 "standard output: No space" \
    onto_full_disk "$cell_lists" 10 3
expect "a failed write in hash-join" fails 1 "standard output: No space" \
    onto_full_disk "$hash_join" 10 3
expect "a failed write in bfs" fails 1 "standard output: No space" onto_full_disk "$bfs" "$work/loop"
expect "a failed write in voxels" fails 1 "standard output: No space" onto_full_disk "$voxels" 10 3

# The empty input only opens the device, so a fault in a kernel cannot pass for a missing GPU.
PARPRIM_DEVICE=0
skip_reason=
if [ "${PARPRIM_REQUIRE_GPU:-0}" != 1 ] && ! run "$ngrams" "$work/empty"; then
    skip_reason=$(head -n 1 "$work/err")
fi
test_results

# With no device named, voxels takes all the GPUs that it finds, or else the CPU.
PARPRIM_DEVICE=
skip_reason=
run "$ngrams" "$work/empty" || skip_reason=$(head -n 1 "$work/err")
expect "voxels finds its devices" agrees hit_voxels 10001-12 "$voxels"
expect "voxels shares them among 5 contexts" agrees hit_voxels 10001-12 "$voxels" 5

echo "1..$number"
[ "$failures" -eq 0 ]
