core_sources += \
	lib/elementwise/elementwise.c \
	lib/elementwise/host.c
cuda_sources += lib/elementwise/cuda.c
kernel_sources += kernels/elementwise/elementwise.cu
