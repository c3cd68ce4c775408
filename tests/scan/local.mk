## The tests of the scan family.

test_support_sources += tests/scan/reference.c tests/scan/reference_float.c \
	tests/scan/reference_recurrence.c tests/scan/reference_segmented.c tests/scan/workloads.c
test_programs += tests/scan/scan tests/scan/segmented tests/scan/floats tests/scan/huge

tests_scan_scan_SOURCES = tests/scan/examples.c tests/scan/refusals.c tests/scan/scan.c
tests_scan_scan_LDADD = $(test_libraries)
tests_scan_segmented_SOURCES = tests/scan/segmented.c tests/scan/segmented_trial.c
tests_scan_segmented_LDADD = $(test_libraries)
tests_scan_floats_SOURCES = tests/scan/float_rows.c tests/scan/properties.c tests/scan/recurrence.c
tests_scan_floats_LDADD = $(test_libraries)
tests_scan_huge_LDADD = $(test_libraries)
