#!/bin/sh
# refresh-references, on a scratch file.
# shellcheck source=tests/support/tap.sh
. "${abs_top_srcdir:?}/tests/support/tap.sh"

export REFERENCES="$scratch/references"
refresh=$abs_top_srcdir/tests/runtime/footprint/refresh-references

cat >"$REFERENCES" <<'END'
# A comment
12.4 gpu-eager resident_kib=10240 anonymous_kib=2
12.4 gpu-lazy resident_kib=1 anonymous_kib=1
12.4 machine GPU 0, sm_90; machine code for 80 90
13.0 gpu-lazy resident_kib=3 anonymous_kib=3
END
cat >"$scratch/log" <<'END'
# footprint: 12.4 gpu-lazy resident_kib=6144 anonymous_kib=-4 peak_resident_kib=7 time_ms=8
# planted hoard in gpu-lazy: resident_kib=16384 anonymous_kib=16384
    # footprint: 11.8 machine GPU 0, sm_90
END
cat >"$scratch/expected" <<'END'
# A comment
11.8 machine GPU 0, sm_90
12.4 gpu-eager resident_kib=10240 anonymous_kib=2
12.4 gpu-lazy resident_kib=6144 anonymous_kib=-4
12.4 machine GPU 0, sm_90; machine code for 80 90
13.0 gpu-lazy resident_kib=3 anonymous_kib=3
END

replaces_what_was_measured() {
    "$refresh" "$scratch/log" && diff "$scratch/expected" "$REFERENCES"
}

prints_the_table() {
    "$refresh" | grep -Fx '| 12.4 | 80 90 | - | - | 6.0 | - | 10.0 | - | - | - | - |'
}

refuses_other_files() {
    ! "$refresh" "$scratch/expected" && diff "$scratch/expected" "$REFERENCES"
}

check "only the measured stages are replaced" replaces_what_was_measured
check "the table has a row for a toolkit" prints_the_table
check "a log without measurements is refused" refuses_other_files
done_testing
