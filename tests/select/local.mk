## The tests of the select family.

test_support_sources += tests/select/workloads.c
test_programs += tests/select/select tests/select/huge

tests_select_select_SOURCES = tests/select/expand.c tests/select/refusals.c tests/select/select.c
tests_select_select_LDADD = $(test_libraries)
tests_select_huge_LDADD = $(test_libraries)
