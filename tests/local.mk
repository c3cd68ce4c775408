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
