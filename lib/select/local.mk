core_sources += \
	lib/select/expand/expand.c \
	lib/select/expand/host.c \
	lib/select/host.c \
	lib/select/select.c
cuda_sources += \
	lib/select/cuda.c \
	lib/select/expand/cuda.c
kernel_sources += \
	kernels/select/expand/expand.cu \
	kernels/select/select.cu
