core_sources += \
	lib/coding/coding.c \
	lib/coding/host_huffman.c \
	lib/coding/host_move_to_front.c
cuda_sources += \
	lib/coding/cuda_huffman.c \
	lib/coding/cuda_move_to_front.c
kernel_sources += kernels/coding/coding.cu
