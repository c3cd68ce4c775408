core_sources += \
	lib/select/host.c \
	lib/select/select.c
cuda_sources += lib/select/cuda.c
kernel_sources += kernels/select/select.cu
