## The tests of the memory promise. doc/memory.md describes them.

check_PROGRAMS += tests/footprint/footprint
TESTS += tests/footprint/footprint tests/footprint/refresh.sh
EXTRA_DIST += tests/footprint/keep-ptx tests/footprint/references.txt \
	tests/footprint/refresh-references tests/footprint/refresh.sh

footprint_cppflags = $(AM_CPPFLAGS) $(CUDA_CPPFLAGS)
footprint_common = \
	tests/footprint/figures.c tests/footprint/figures.h \
	tests/footprint/gpu.c tests/footprint/gpu.h

tests_footprint_footprint_SOURCES = $(footprint_common) \
	tests/footprint/footprint.c \
	tests/footprint/launch.c tests/footprint/launch.h \
	tests/footprint/measure.c tests/footprint/measure.h \
	tests/footprint/references.c tests/footprint/references.h \
	tests/footprint/stages.c tests/footprint/stages.h
tests_footprint_footprint_CPPFLAGS = $(footprint_cppflags) -DABS_TOP_SRCDIR='"$(abs_top_srcdir)"'
tests_footprint_footprint_LDADD = $(test_libraries)

## The measured processes are built with the program that starts them.
measured_programs = tests/footprint/control tests/footprint/probe $(ptx_probe)
EXTRA_PROGRAMS += tests/footprint/control tests/footprint/probe
EXTRA_tests_footprint_footprint_DEPENDENCIES = $(measured_programs)
CLEANFILES += tests/footprint/control tests/footprint/probe
test_bundle_files += $(measured_programs) tests/footprint/references.txt \
	tests/footprint/refresh-references tests/build/tap.sh

footprint_meter = $(footprint_common) \
	tests/footprint/heap.c tests/footprint/heap.h \
	tests/footprint/meter.c tests/footprint/meter.h

## It goes without libstdc++, whose cost belongs to loading the library.
tests_footprint_control_SOURCES = $(footprint_meter) tests/footprint/control.c
tests_footprint_control_CPPFLAGS = $(footprint_cppflags)
tests_footprint_control_LDADD = $(CUDART_ARCHIVE) -lrt

## -no-install spares it libtool's wrapper script, which the watchdog would take for the probe.
tests_footprint_probe_SOURCES = $(footprint_meter) \
	tests/footprint/plant.c tests/footprint/plant.h \
	tests/footprint/probe.c
if HAVE_CUDPP
tests_footprint_probe_SOURCES += tests/footprint/cudpp.c tests/footprint/cudpp.h
endif
tests_footprint_probe_CPPFLAGS = $(footprint_cppflags)
tests_footprint_probe_LDFLAGS = -no-install
tests_footprint_probe_LDADD = $(cudpp_library) $(test_libraries)

## The probe again, around a parprim whose kernels are compute_90 PTX alone. A build for sm_90 makes
## that PTX anyway; any other has the probe only with PTX_PROBE=yes, and compiles its kernels twice.
if HAVE_CUDA
makes_ptx = $(filter 90,$(CUDA_MACHINE_CODE) $(CUDA_PTX))
PTX_PROBE = $(if $(makes_ptx),yes,no)
ptx_probe = $(if $(filter yes,$(PTX_PROBE)),tests/footprint/probe-ptx)
ptx_modules = $(basename $(filter %.cu,$(kernel_sources)))
kernel_objects = $(ptx_modules:=.o)
ptx_objects = $(ptx_modules:kernels/%=tests/footprint/ptx/%.o)
ptx_probe_parts = $(tests_footprint_probe_OBJECTS) $(kernel_bounds) $(ptx_objects) $(cudpp_archive) \
	tests/libsupport.la
CLEANFILES += tests/footprint/probe-ptx $(ptx_objects) $(ptx_modules:=.ptx)

ptx_nvcc = $(NVCC) -ccbin $(CUDAHOSTCXX) -gencode=arch=compute_90,code=compute_90 \
	$(AM_NVCCFLAGS) $(NVCCFLAGS)
keep_ptx = $(srcdir)/tests/footprint/keep-ptx
kernels/%.o: nvcc_launcher = $(if $(makes_ptx),$(keep_ptx) $(@:.o=.ptx))
$(kernel_objects): $(keep_ptx)

## The library's own object, with its device code replaced.
$(ptx_objects): tests/footprint/ptx/%.o: kernels/%.o
	$(AM_V_GEN)$(MKDIR_P) $(@D)
	$(AM_V_at)$(if $(makes_ptx),:,$(ptx_nvcc) $(AM_CPPFLAGS) \
	    -ptx -o $(<:.o=.ptx) $(srcdir)/$(<:.o=.cu))
	$(AM_V_at)$(ptx_nvcc) -fatbin -o $@.fatbin $(<:.o=.ptx)
	$(AM_V_at)$(OBJCOPY) --update-section .nv_fatbin=$@.fatbin $< $@ && rm $@.fatbin

## The two archives call each other, and libtool would drop a repeated name.
tests/footprint/probe-ptx: $(ptx_probe_parts) libppcore.a libppcuda.a
	$(AM_V_CCLD)$(LINK) -Wl,--whole-archive,libppcore.a,libppcuda.a,--no-whole-archive \
	    $(ptx_probe_parts) $(CUDART_LIBS) $(LIBS)
endif
