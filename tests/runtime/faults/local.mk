## Planted faults, and the stand-in for CUDA. doc/testing.md describes these.

attempt_sources = \
	tests/runtime/faults/attempt.c tests/runtime/faults/attempt.h \
	tests/runtime/faults/script.c tests/runtime/faults/script.h

fault_programs = tests/runtime/faults/allocator tests/runtime/faults/host
check_PROGRAMS += $(fault_programs)
TESTS += $(fault_programs)

tests_runtime_faults_allocator_SOURCES = tests/runtime/faults/allocator.c $(attempt_sources)
tests_runtime_faults_allocator_LDADD = $(lifecycle_libraries)

## The others link the library's parts, whose calls the linker can redirect.
wrapped_sources = $(attempt_sources) tests/runtime/faults/libc.c tests/runtime/faults/wrap.h
wrapped_functions = calloc free malloc posix_memalign pthread_atfork pthread_create pthread_join \
	tsearch
wrapped_ldflags = $(wrapped_functions:%=-Wl,--wrap=%)
wrapped_libraries = tests/runtime/lifecycle/libisolate.la tests/libsupport.la $(library_parts)

tests_runtime_faults_host_SOURCES = tests/runtime/faults/host.c $(wrapped_sources)
tests_runtime_faults_host_LDFLAGS = $(wrapped_ldflags)
tests_runtime_faults_host_LDADD = $(wrapped_libraries)

if HAVE_CUDA
check_LTLIBRARIES += tests/runtime/faults/libstandin.la
tests_runtime_faults_libstandin_la_SOURCES = tests/runtime/faults/stand_in.h tests/runtime/faults/stand_in_driver.c \
	tests/runtime/faults/stand_in_modules.c tests/runtime/faults/stand_in_runtime.c
tests_runtime_faults_libstandin_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_faults_libstandin_la_LIBADD = $(CUDA_SYSTEM_LIBS)
wrapped_functions += dl_iterate_phdr dlopen dlsym
wrapped_libraries += tests/runtime/faults/libstandin.la

fault_programs += tests/runtime/faults/cuda tests/runtime/faults/devices tests/runtime/faults/guest
tests_runtime_faults_cuda_SOURCES = tests/runtime/faults/cuda.c $(wrapped_sources)
tests_runtime_faults_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_faults_cuda_LDFLAGS = $(wrapped_ldflags)
tests_runtime_faults_cuda_LDADD = $(wrapped_libraries)
tests_runtime_faults_devices_SOURCES = tests/runtime/faults/devices.c $(wrapped_sources)
tests_runtime_faults_devices_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_faults_devices_LDFLAGS = $(wrapped_ldflags)
tests_runtime_faults_devices_LDADD = $(wrapped_libraries)
tests_runtime_faults_guest_SOURCES = tests/runtime/faults/guest.c tests/table/late_faults.c \
	$(wrapped_sources)
tests_runtime_faults_guest_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_runtime_faults_guest_LDFLAGS = $(wrapped_ldflags)
tests_runtime_faults_guest_LDADD = $(wrapped_libraries)
endif
