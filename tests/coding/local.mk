## The coders, list ranking and the random stream. doc/testing.md describes this program.

check_PROGRAMS += tests/coding/coding
TESTS += tests/coding/coding

tests_coding_coding_SOURCES = \
	tests/coding/cases.h \
	tests/coding/huffman.c \
	tests/list/list.c \
	tests/coding/main.c \
	tests/coding/move_to_front.c \
	tests/random/random.c \
	tests/coding/refusals.c
tests_coding_coding_LDADD = $(test_libraries)
