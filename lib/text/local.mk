core_sources += \
	lib/text/host_inverse_bwt.c \
	lib/text/host_sort_strings.c \
	lib/text/host_suffixes.c \
	lib/text/inverse_bwt.c \
	lib/text/sort_strings.c \
	lib/text/suffixes.c \
	lib/text/text.c
cuda_sources += lib/text/cuda.c lib/text/cuda_strings.c
kernel_sources += kernels/text/text.cu
