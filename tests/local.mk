## The test rig, and the variables to which each family's local.mk adds. See doc/testing.md.

## Besides the rig, the library holds every family's reference and workloads.
test_support_sources = \
	tests/support/allocator.c \
	tests/support/array.c \
	tests/support/huge.c \
	tests/support/inputs.c \
	tests/support/main.c \
	tests/support/operators.c \
	tests/support/plan.c \
	tests/support/process.c \
	tests/support/refusal.c \
	tests/support/runner.c \
	tests/support/segments.c \
	tests/support/suite.c \
	tests/support/tap.c \
	tests/support/types.c \
	tests/support/workload.c
check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = $(test_support_sources)
test_libraries = tests/libsupport.la libparprim.la

test_programs =
check_PROGRAMS += $(test_programs)
TESTS += $(test_programs)

## A huge test takes most of a GPU's memory, so under `make -j` each waits for all the others.
huge_logs = $(filter %/huge.log,$(TEST_LOGS))
$(huge_logs): $(filter-out $(huge_logs),$(TEST_LOGS))
$(foreach log,$(huge_logs),$(eval $(log): $(last_huge_log))$(eval last_huge_log = $(log)))
