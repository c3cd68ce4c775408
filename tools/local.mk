## The parprim command, and the tests of it and of the calls that it rests on.
bin_PROGRAMS += tools/parprim
tools_parprim_SOURCES = \
	tools/cost.c tools/cost.h \
	tools/info.c tools/info.h \
	tools/main.c \
	tools/trial.c tools/trial.h
tools_parprim_LDADD = libparprim.la

check_PROGRAMS += tools/tests/pretend tools/tests/system
TESTS += tools/tests/info.sh tools/tests/system
EXTRA_DIST += tools/tests/info.sh
test_bundle_files += tests/support/tap.sh

pretended_calls = build_description context_create driver_version gpu_code gpu_count last_error \
	plan_scan
tools_tests_pretend_SOURCES = $(tools_parprim_SOURCES) tools/tests/pretend.c
tools_tests_pretend_LDFLAGS = $(AM_LDFLAGS) $(pretended_calls:%=-Wl,--wrap=parprim_%)
tools_tests_pretend_LDADD = libparprim.la

tools_tests_system_LDADD = $(test_libraries)
