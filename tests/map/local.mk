## The tests of formulas.

test_support_sources += tests/map/workloads.c
test_programs += tests/map/map tests/map/huge

tests_map_map_SOURCES = tests/map/arrays.c tests/map/language.c tests/map/library.c \
	tests/map/oracle.c tests/map/refusals.c
tests_map_map_LDADD = tests/map/libprograms.la $(test_libraries)
tests_map_huge_LDADD = $(test_libraries)

## The oracle: random formulas, compiled as C. `make map_programs=N map_seed=S` tries others.
map_programs = 48
map_seed = 0
check_LTLIBRARIES += tests/map/libprograms.la
nodist_tests_map_libprograms_la_SOURCES = tests/map/programs.c
tests_map_libprograms_la_CFLAGS = $(AM_CFLAGS) -fwrapv -w
tests/map/programs.c: tests/map/programs.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && LC_ALL=C $(AWK) -v count=$(map_programs) -v seed=$(map_seed) \
	    -f $(srcdir)/tests/map/programs.awk >$@.part && mv $@.part $@
CLEANFILES += tests/map/programs.c
EXTRA_DIST += tests/map/programs.awk

## `make fuzz` needs clang and its libFuzzer. Of the library it compiles only what a formula uses on
## the CPU, so the planners of the rest stay unresolved.
.PHONY: fuzz
FUZZ_CC = clang
fuzz_seconds = 600
fuzz_sources = tests/map/fuzz.c \
	$(filter-out %_avx2.c,$(filter lib/core/% lib/host/% lib/map/%,$(core_sources)))
fuzz:
	$(AM_V_CCLD)$(MKDIR_P) tests/map/found && $(FUZZ_CC) $(part_cppflags) -std=c11 -pthread -g1 \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(FUZZ_CFLAGS) \
	    -no-pie -Wl,--unresolved-symbols=ignore-in-object-files \
	    $(addprefix $(srcdir)/,$(fuzz_sources)) -lm -o tests/map/fuzz
	PARPRIM_SIMD=portable tests/map/fuzz -max_total_time=$(fuzz_seconds) -timeout=60 -verbosity=0 \
	    -print_final_stats=1 -artifact_prefix=tests/map/ tests/map/found $(srcdir)/tests/map/corpus
CLEANFILES += tests/map/fuzz $(wildcard tests/map/found/*)
EXTRA_DIST += tests/map/fuzz.c $(call in_source,tests/map/corpus/*.txt)
