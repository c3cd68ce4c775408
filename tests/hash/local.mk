## The hash family.

hash_programs = tests/hash/kinds tests/hash/table
check_PROGRAMS += $(hash_programs)
TESTS += $(hash_programs)

tests_hash_kinds_SOURCES = tests/hash/cases.h tests/hash/buckets.c tests/hash/growth.c \
	tests/hash/huge.c tests/hash/ids.c tests/hash/kinds.c tests/hash/multimap.c \
	tests/hash/overlap.c tests/hash/refusals.c tests/hash/reports.c
tests_hash_kinds_LDADD = $(test_libraries)
tests_hash_table_LDADD = $(test_libraries)
