## Segmented and widening scans, carries, and reduce by key. doc/testing.md describes these.

check_PROGRAMS += tests/scan/segmented/segmented
TESTS += tests/scan/segmented/segmented

tests_scan_segmented_segmented_SOURCES = \
	tests/scan/segmented/cases.h \
	tests/scan/huge_segmented.c \
	tests/scan/examples.c \
	tests/scan/refusals.c \
	tests/scan/segmented_trial.c tests/scan/segmented_trial.h \
	tests/scan/segmented.c
tests_scan_segmented_segmented_LDADD = $(test_libraries)
