## Segmented and widening scans, carries, and reduce by key. doc/testing.md describes these.

check_PROGRAMS += tests/scan/segmented/segmented
TESTS += tests/scan/segmented/segmented

tests_scan_segmented_segmented_SOURCES = \
	tests/scan/segmented/cases.h \
	tests/scan/segmented/huge.c \
	tests/scan/segmented/known.c \
	tests/scan/segmented/refusals.c \
	tests/scan/segmented/rig.c tests/scan/segmented/rig.h \
	tests/scan/segmented/segmented.c
tests_scan_segmented_segmented_LDADD = $(test_libraries)
