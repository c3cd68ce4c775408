## The library in someone else's process, on the real back ends. doc/testing.md describes these.

check_LTLIBRARIES += tests/lifecycle/libisolate.la
tests_lifecycle_libisolate_la_SOURCES = \
	tests/lifecycle/handles.c tests/lifecycle/handles.h \
	tests/lifecycle/isolate.c tests/lifecycle/isolate.h \
	tests/lifecycle/workers.c tests/lifecycle/workers.h

lifecycle_programs = tests/lifecycle/affinity tests/lifecycle/fork tests/lifecycle/quota \
	tests/lifecycle/teardown tests/lifecycle/threads tests/lifecycle/unload
check_PROGRAMS += $(lifecycle_programs)
TESTS += $(lifecycle_programs)

lifecycle_libraries = tests/lifecycle/libisolate.la $(test_libraries)
tests_lifecycle_affinity_LDADD = $(lifecycle_libraries)
tests_lifecycle_quota_LDADD = $(lifecycle_libraries)
tests_lifecycle_threads_LDADD = $(lifecycle_libraries)
tests_lifecycle_unload_LDADD = $(lifecycle_libraries)

## These two call CUDA themselves, through a runtime of their own.
tests_lifecycle_fork_SOURCES = tests/lifecycle/fork.c
tests_lifecycle_fork_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_lifecycle_fork_LDADD = $(lifecycle_libraries) $(CUDART_LIBS)
tests_lifecycle_teardown_SOURCES = tests/lifecycle/teardown.c
tests_lifecycle_teardown_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_lifecycle_teardown_LDADD = $(lifecycle_libraries) $(CUDART_LIBS)
