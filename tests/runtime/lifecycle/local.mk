## The library in someone else's process, on the real back ends. doc/testing.md describes these.

check_LTLIBRARIES += tests/runtime/lifecycle/libisolate.la
tests_runtime_lifecycle_libisolate_la_SOURCES = \
	tests/runtime/lifecycle/handles.c tests/runtime/lifecycle/handles.h \
	tests/runtime/lifecycle/isolate.c tests/runtime/lifecycle/isolate.h \
	tests/runtime/lifecycle/workers.c tests/runtime/lifecycle/workers.h

lifecycle_programs = tests/runtime/lifecycle/affinity tests/runtime/lifecycle/fork tests/runtime/lifecycle/quota \
	tests/runtime/lifecycle/teardown tests/runtime/lifecycle/threads tests/runtime/lifecycle/unload
check_PROGRAMS += $(lifecycle_programs)
TESTS += $(lifecycle_programs)

lifecycle_libraries = tests/runtime/lifecycle/libisolate.la $(test_libraries)
tests_runtime_lifecycle_affinity_LDADD = $(lifecycle_libraries)
tests_runtime_lifecycle_quota_LDADD = $(lifecycle_libraries)
tests_runtime_lifecycle_threads_LDADD = $(lifecycle_libraries)
tests_runtime_lifecycle_unload_LDADD = $(lifecycle_libraries)

## These two call CUDA themselves, through a runtime of their own.
tests_runtime_lifecycle_fork_SOURCES = tests/runtime/lifecycle/fork.c
tests_runtime_lifecycle_fork_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_lifecycle_fork_LDADD = $(lifecycle_libraries) $(CUDART_LIBS)
tests_runtime_lifecycle_teardown_SOURCES = tests/runtime/lifecycle/teardown.c
tests_runtime_lifecycle_teardown_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_lifecycle_teardown_LDADD = $(lifecycle_libraries) $(CUDART_LIBS)
