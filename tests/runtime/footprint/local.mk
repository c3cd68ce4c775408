## The tests of the memory promise. doc/memory.md describes them.

check_PROGRAMS += tests/runtime/footprint/footprint
TESTS += tests/runtime/footprint/footprint tests/runtime/footprint/refresh.sh
EXTRA_DIST += tests/runtime/footprint/keep-ptx tests/runtime/footprint/references.txt \
	tests/runtime/footprint/refresh-references tests/runtime/footprint/refresh.sh

footprint_cppflags = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
footprint_common = \
	tests/runtime/footprint/figures.c tests/runtime/footprint/figures.h \
	tests/runtime/footprint/gpu.c tests/runtime/footprint/gpu.h

tests_runtime_footprint_footprint_SOURCES = $(footprint_common) \
	tests/runtime/footprint/footprint.c \
	tests/runtime/footprint/launch.c tests/runtime/footprint/launch.h \
	tests/runtime/footprint/measure.c tests/runtime/footprint/measure.h \
	tests/runtime/footprint/references.c tests/runtime/footprint/references.h \
	tests/runtime/footprint/stages.c tests/runtime/footprint/stages.h
tests_runtime_footprint_footprint_CPPFLAGS = $(footprint_cppflags) -DABS_TOP_SRCDIR='"$(abs_top_srcdir)"'
tests_runtime_footprint_footprint_LDADD = $(test_libraries)

## The measured processes are built with the program that starts them.
measured_programs = tests/runtime/footprint/control tests/runtime/footprint/probe $(ptx_probe)
EXTRA_PROGRAMS += tests/runtime/footprint/control tests/runtime/footprint/probe
EXTRA_tests_runtime_footprint_footprint_DEPENDENCIES = $(measured_programs)
CLEANFILES += tests/runtime/footprint/control tests/runtime/footprint/probe
test_bundle_files += $(measured_programs) tests/runtime/footprint/references.txt \
	tests/runtime/footprint/refresh-references tests/support/tap.sh

footprint_meter = $(footprint_common) \
	tests/runtime/footprint/heap.c tests/runtime/footprint/heap.h \
	tests/runtime/footprint/meter.c tests/runtime/footprint/meter.h

## It goes without libstdc++, whose cost belongs to loading the library.
tests_runtime_footprint_control_SOURCES = $(footprint_meter) tests/runtime/footprint/control.c
tests_runtime_footprint_control_CPPFLAGS = $(footprint_cppflags)
tests_runtime_footprint_control_LDADD = $(CUDART_ARCHIVE) -lrt

## -no-install spares it libtool's wrapper script, which the watchdog would take for the probe.
tests_runtime_footprint_probe_SOURCES = $(footprint_meter) \
	tests/runtime/footprint/plant.c tests/runtime/footprint/plant.h \
	tests/runtime/footprint/probe.c
if HAVE_CUDPP
tests_runtime_footprint_probe_SOURCES += tests/runtime/footprint/cudpp.c tests/runtime/footprint/cudpp.h
endif
tests_runtime_footprint_probe_CPPFLAGS = $(footprint_cppflags)
tests_runtime_footprint_probe_LDFLAGS = -no-install
tests_runtime_footprint_probe_LDADD = $(cudpp_library) $(test_libraries)

## The probe again, around a parprim whose kernels are compute_90 PTX alone. A build for sm_90 makes
## that PTX anyway; any other has the probe only with PTX_PROBE=yes, and compiles its kernels twice.
if HAVE_CUDA
makes_ptx = $(filter 90,$(CUDA_MACHINE_CODE) $(CUDA_PTX))
if DRAFT_KERNELS
PTX_PROBE = no
else
PTX_PROBE = $(if $(makes_ptx),yes,no)
endif
ptx_probe = $(if $(filter yes,$(PTX_PROBE)),tests/runtime/footprint/probe-ptx)
ptx_modules = $(basename $(filter %.cu,$(kernel_sources)))
kernel_objects = $(ptx_modules:=.o)
ptx_objects = $(ptx_modules:kernels/%=tests/runtime/footprint/ptx/%.o)
ptx_probe_parts = $(tests_runtime_footprint_probe_OBJECTS) $(kernel_bounds) $(ptx_objects) $(cudpp_archive) \
	tests/libsupport.la
CLEANFILES += tests/runtime/footprint/probe-ptx $(ptx_objects) $(ptx_modules:=.ptx)

ptx_nvcc = $(NVCC) -ccbin $(CUDAHOSTCXX) -gencode=arch=compute_90,code=compute_90 \
	$(AM_NVCCFLAGS) $(NVCCFLAGS)
keep_ptx = $(srcdir)/tests/runtime/footprint/keep-ptx
kernels/%.o: nvcc_wrapper = $(keep_ptx) $(@:.o=.ptx)
$(kernel_objects): $(keep_ptx)

## The library's own object, with its device code replaced.
$(ptx_objects): tests/runtime/footprint/ptx/%.o: kernels/%.o
	$(AM_V_GEN)$(MKDIR_P) $(@D)
	$(AM_V_at)test -f $(<:.o=.ptx) || \
	    $(ptx_nvcc) $(AM_CPPFLAGS) -ptx -o $(<:.o=.ptx) $(srcdir)/$(<:.o=.cu)
	$(AM_V_at)$(ptx_nvcc) -fatbin -o $@.fatbin $(<:.o=.ptx)
	$(AM_V_at)$(OBJCOPY) --update-section .nv_fatbin=$@.fatbin $< $@ && rm $@.fatbin

## The two archives call each other, and libtool would drop a repeated name.
tests/runtime/footprint/probe-ptx: $(ptx_probe_parts) libppcore.a libppcuda.a
	$(AM_V_CCLD)$(LINK) -Wl,--whole-archive,libppcore.a,libppcuda.a,--no-whole-archive \
	    $(ptx_probe_parts) $(CUDART_LIBS) $(LIBS)
endif
