## The tests of the group family.

test_support_sources += tests/group/reference.c tests/group/workloads.c
test_programs += tests/group/group tests/group/huge

tests_group_group_SOURCES = \
	tests/group/examples.c \
	tests/group/group.c \
	tests/group/refusals.c \
	tests/group/trial.c
tests_group_group_LDADD = $(test_libraries)
tests_group_huge_LDADD = $(test_libraries)
