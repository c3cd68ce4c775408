## The TAP programs. doc/testing.md describes them.

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = \
	tests/support/allocator.c tests/support/allocator.h \
	tests/support/array.c tests/support/array.h \
	tests/support/inputs.c tests/support/inputs.h \
	tests/support/model.c tests/support/model.h \
	tests/support/random.h \
	tests/support/reference.h \
	tests/support/reference_float_scan.c \
	tests/support/reference_scan.c \
	tests/support/reference_sort.c \
	tests/support/suite.c tests/support/suite.h \
	tests/support/tap.c tests/support/tap.h \
	tests/support/types.c tests/support/types.h

test_programs = tests/scan tests/sort tests/table
check_PROGRAMS += $(test_programs)
TESTS += $(test_programs)

test_libraries = tests/libsupport.la libparprim.la
tests_scan_LDADD = $(test_libraries)
tests_sort_LDADD = $(test_libraries)
tests_table_LDADD = $(test_libraries)
