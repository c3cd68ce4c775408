core_sources += \
	lib/group/group.c \
	lib/group/host.c \
	lib/group/host_rows.c
cuda_sources += \
	lib/group/cuda.c \
	lib/group/cuda_layout.c
kernel_sources += \
	kernels/group/number.cu \
	kernels/group/words_32.cu \
	kernels/group/words_64.cu
