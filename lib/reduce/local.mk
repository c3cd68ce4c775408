core_sources += \
	lib/reduce/host.c \
	lib/reduce/reduce.c
cuda_sources += lib/reduce/cuda.c
kernel_sources += \
	kernels/reduce/segments.cu \
	kernels/reduce/teams.cu \
	kernels/reduce/tiles.cu
