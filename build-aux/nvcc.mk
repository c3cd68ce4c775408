## Compiles .cu files, so that any program or library can list them in its _SOURCES.
## Automake gives such files no per-target flags; use `dir/file.o: AM_NVCCFLAGS += ...`.

comma = ,

## The kernels are the same from sm_100 on, so one PTX is assembled for all those targets. Making PTX
## takes three times as long as assembling it.
sharing_ptx = $(filter-out 7% 8% 9%,$(CUDA_MACHINE_CODE))
ptx_for = $(if $(filter $(1),$(sharing_ptx)),$(firstword $(sharing_ptx)),$(1))

gpu_targets = \
	$(foreach sm,$(CUDA_MACHINE_CODE),-gencode=arch=compute_$(call ptx_for,$(sm))$(comma)code=sm_$(sm)) \
	-gencode=arch=compute_$(CUDA_PTX),code=compute_$(CUDA_PTX)

AM_NVCCFLAGS = -std=c++17 --fmad=false --ftz=false -Xfatbin=-compress-all \
	-Wno-deprecated-gpu-targets $(if $(werror),--Werror=all-warnings)

## LTO merges the device code of different files, and -Wpedantic objects to all that nvcc generates.
nvcc_host_flags = -fPIC -fvisibility=hidden -ffp-contract=off -Wall -Wextra $(werror) \
	$(CUDA_HOST_FLAGS) \
	$(filter-out -flto% -ffat-lto-objects -Wpedantic -pedantic% -std=%,$(CPPFLAGS) $(CXXFLAGS))

if DRAFT_KERNELS
AM_NVCCFLAGS += $(NVCC_DRAFT_FLAG)
nvcc_host_flags += -O0 -g0
endif

## Each host flag is wrapped singly, as libtool reorders -Xcompiler's argument and nvcc misreads bare
## ones. Its commas are escaped, as nvcc splits at them.
nvcc_command = $(NVCC_LAUNCHER) $(NVCC) -ccbin $(CUDAHOSTCXX) -forward-unknown-to-host-compiler \
	$(AM_CPPFLAGS) $(gpu_targets) $(AM_NVCCFLAGS) \
	$(addprefix --compiler-options=,$(subst $(comma),\\$(comma),$(nvcc_host_flags))) \
	$(NVCCFLAGS) -MD -MP -MT $@ -MF $(nvcc_depdir)/$(subst /,-,$@).d

nvcc_depdir = .deps-nvcc
nvcc_begin = $(if $(filter 0,$(or $(V),$(AM_DEFAULT_VERBOSITY))),@echo "  NVCC    " $@;) \
	$(MKDIR_P) $(@D) $(nvcc_depdir) &&

SUFFIXES = .cu

## A target may set nvcc_wrapper to a program that runs the whole command for it.
.cu.o:
	$(nvcc_begin) $(nvcc_wrapper) $(nvcc_command) -c -o $@ $<

## Without the second tag, libtool compiles the file again for the static library.
.cu.lo:
	$(nvcc_begin) $(LIBTOOL) $(AM_V_lt) --tag=CC --tag=disable-static --mode=compile \
	    $(nvcc_command) -c -o $@ $<

-include $(wildcard $(nvcc_depdir)/*.d)

distclean-local:
	rm -rf $(nvcc_depdir)
