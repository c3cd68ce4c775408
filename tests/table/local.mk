## The tests of the table family.

test_support_sources += tests/table/workloads.c
test_programs += tests/table/table tests/table/kinds tests/table/huge

tests_table_table_SOURCES = tests/table/model.c tests/table/table.c
tests_table_table_LDADD = $(test_libraries)
tests_table_kinds_SOURCES = \
	tests/table/buckets.c \
	tests/table/growth.c \
	tests/table/ids.c \
	tests/table/model.c \
	tests/table/multimap.c \
	tests/table/overlap.c \
	tests/table/refusals.c \
	tests/table/reports.c
tests_table_kinds_LDADD = $(test_libraries)
tests_table_huge_LDADD = $(test_libraries)
