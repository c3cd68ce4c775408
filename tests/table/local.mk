## The tests of the table family.

test_support_sources += tests/table/workloads.c
test_programs += tests/table/table tests/table/updates tests/table/kinds tests/table/huge

table_model_sources = tests/table/float_sums.c tests/table/model.c
tests_table_table_SOURCES = $(table_model_sources) tests/table/table.c
tests_table_table_LDADD = $(test_libraries)
tests_table_updates_SOURCES = \
	$(table_model_sources) \
	tests/table/growing.c \
	tests/table/inputs.c \
	tests/table/lending.c \
	tests/table/repeatable.c
tests_table_updates_LDADD = $(test_libraries)
tests_table_kinds_SOURCES = \
	$(table_model_sources) \
	tests/table/buckets.c \
	tests/table/ids.c \
	tests/table/multimap.c \
	tests/table/overlap.c \
	tests/table/refusals.c \
	tests/table/rehash.c \
	tests/table/reports.c
tests_table_kinds_LDADD = $(test_libraries)
tests_table_huge_LDADD = $(test_libraries)
