## The hash family.

hash_programs = tests/table/kinds tests/table/table
check_PROGRAMS += $(hash_programs)
TESTS += $(hash_programs)

tests_table_kinds_SOURCES = tests/table/cases.h tests/table/buckets.c tests/table/growth.c \
	tests/table/huge.c tests/table/ids.c tests/table/kinds.c tests/table/multimap.c \
	tests/table/overlap.c tests/table/refusals.c tests/table/reports.c
tests_table_kinds_LDADD = $(test_libraries)
tests_table_table_LDADD = $(test_libraries)
