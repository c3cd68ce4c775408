## Segmented and widening scans, carries, and reduce by key. doc/testing.md describes these.

check_PROGRAMS += tests/segmented/segmented
TESTS += tests/segmented/segmented

tests_segmented_segmented_SOURCES = \
	tests/segmented/cases.h \
	tests/segmented/huge.c \
	tests/segmented/known.c \
	tests/segmented/refusals.c \
	tests/segmented/rig.c tests/segmented/rig.h \
	tests/segmented/segmented.c
tests_segmented_segmented_LDADD = $(test_libraries)
