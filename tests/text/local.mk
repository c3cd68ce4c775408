## The tests of the text family.

test_support_sources += tests/text/reference.c tests/text/workloads.c
test_programs += tests/text/text tests/text/huge

tests_text_text_SOURCES = \
	tests/text/count_source.c \
	tests/text/inverse.c \
	tests/text/refusals.c \
	tests/text/string_prefixes.c \
	tests/text/strings.c \
	tests/text/suffixes.c \
	tests/text/trial.c
tests_text_text_LDADD = $(test_libraries)
tests_text_huge_SOURCES = tests/text/huge.c tests/text/trial.c
tests_text_huge_LDADD = $(test_libraries)
