core_sources += \
	lib/histogram/histogram.c \
	lib/histogram/host.c
cuda_sources += lib/histogram/cuda.c
kernel_sources += kernels/histogram/histogram.cu
