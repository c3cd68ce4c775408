core_sources += \
	lib/list/host.c \
	lib/list/list.c
cuda_sources += lib/list/cuda.c
kernel_sources += kernels/list/list.cu
