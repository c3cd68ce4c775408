## The tests of the list family.

test_support_sources += tests/list/reference.c tests/list/workloads.c
test_programs += tests/list/list

tests_list_list_SOURCES = tests/list/list.c tests/list/refusals.c
tests_list_list_LDADD = $(test_libraries)
