## The tests of the coding family.

test_support_sources += tests/coding/reference.c tests/coding/workloads.c
test_programs += tests/coding/coding tests/coding/huge

tests_coding_coding_SOURCES = \
	tests/coding/huffman.c \
	tests/coding/move_to_front.c \
	tests/coding/refusals.c \
	tests/coding/stored.c
tests_coding_coding_LDADD = $(test_libraries)
tests_coding_huge_LDADD = $(test_libraries)
