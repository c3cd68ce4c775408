## Planted faults, and the stand-in for CUDA. doc/testing.md describes these.

## Every program lists these itself, so that their workloads take the place of libsupport's.
attempt_sources = \
	tests/faults/attempt.c tests/faults/attempt.h \
	tests/faults/script.c tests/faults/script.h \
	tests/faults/workload.c

fault_programs = tests/faults/allocator tests/faults/host
check_PROGRAMS += $(fault_programs)
TESTS += $(fault_programs)

tests_faults_allocator_SOURCES = tests/faults/allocator.c $(attempt_sources)
tests_faults_allocator_LDADD = $(lifecycle_libraries)

## The others link the library's parts, whose calls the linker can redirect.
wrapped_sources = $(attempt_sources) tests/faults/libc.c tests/faults/wrap.h
wrapped_functions = calloc free malloc posix_memalign pthread_atfork pthread_create pthread_join \
	tsearch
wrapped_ldflags = $(wrapped_functions:%=-Wl,--wrap=%)
wrapped_libraries = tests/lifecycle/libisolate.la tests/libsupport.la $(library_parts)

tests_faults_host_SOURCES = tests/faults/host.c $(wrapped_sources)
tests_faults_host_LDFLAGS = $(wrapped_ldflags)
tests_faults_host_LDADD = $(wrapped_libraries)

if HAVE_CUDA
check_LTLIBRARIES += tests/faults/libstandin.la
tests_faults_libstandin_la_SOURCES = tests/faults/stand_in.h tests/faults/stand_in_driver.c \
	tests/faults/stand_in_modules.c tests/faults/stand_in_runtime.c
tests_faults_libstandin_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_faults_libstandin_la_LIBADD = $(CUDA_SYSTEM_LIBS)
wrapped_functions += dl_iterate_phdr dlopen dlsym
wrapped_libraries += tests/faults/libstandin.la

fault_programs += tests/faults/cuda tests/faults/devices tests/faults/guest
tests_faults_cuda_SOURCES = tests/faults/cuda.c $(wrapped_sources)
tests_faults_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_faults_cuda_LDFLAGS = $(wrapped_ldflags)
tests_faults_cuda_LDADD = $(wrapped_libraries)
tests_faults_devices_SOURCES = tests/faults/devices.c $(wrapped_sources)
tests_faults_devices_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_faults_devices_LDFLAGS = $(wrapped_ldflags)
tests_faults_devices_LDADD = $(wrapped_libraries)
tests_faults_guest_SOURCES = tests/faults/guest.c $(wrapped_sources)
tests_faults_guest_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
tests_faults_guest_LDFLAGS = $(wrapped_ldflags)
tests_faults_guest_LDADD = $(wrapped_libraries)
endif
