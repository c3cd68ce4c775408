core_sources += \
	lib/random/host.c \
	lib/random/random.c
cuda_sources += lib/random/cuda.c
kernel_sources += kernels/random/random.cu
