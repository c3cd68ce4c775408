core_sources += \
	lib/table/calls.c \
	lib/table/census.c \
	lib/table/growth.c \
	lib/table/hash/hash.c \
	lib/table/hash/host.c \
	lib/table/host.c \
	lib/table/host_changes.c \
	lib/table/host_probes.c \
	lib/table/host_sums.c \
	lib/table/multimap/calls.c \
	lib/table/multimap/host.c \
	lib/table/multimap/multimap.c \
	lib/table/scratch_lock.c \
	lib/table/spread.c \
	lib/table/table.c \
	lib/table/view.c \
	lib/table/workspace.c
cuda_sources += \
	lib/table/cuda.c \
	lib/table/cuda_build.c \
	lib/table/cuda_changes.c \
	lib/table/cuda_tuning.c \
	lib/table/hash/cuda.c \
	lib/table/multimap/cuda.c
kernel_sources += \
	kernels/table/hash/steps.cu \
	kernels/table/multimap/multimap.cu \
	kernels/table/pairs_32_32.cu \
	kernels/table/pairs_32_64.cu \
	kernels/table/pairs_64_32.cu \
	kernels/table/pairs_64_64.cu
