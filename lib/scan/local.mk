core_sources += \
	lib/scan/host.c \
	lib/scan/host_avx2.c \
	lib/scan/host_avx512.c \
	lib/scan/host_exact.c \
	lib/scan/rows/host.c \
	lib/scan/rows/host_avx2.c \
	lib/scan/rows/host_avx512.c \
	lib/scan/rows/host_portable.c \
	lib/scan/rows/host_recurrence.c \
	lib/scan/rows/host_recurrence_32.c \
	lib/scan/rows/host_recurrence_64.c \
	lib/scan/rows/recurrence.c \
	lib/scan/scan.c \
	lib/scan/segmented/host.c \
	lib/scan/segmented/host_heads.c \
	lib/scan/segmented/host_warp_tiles.c \
	lib/scan/segmented/segmented.c
cuda_sources += \
	lib/scan/cuda.c \
	lib/scan/rows/cuda.c \
	lib/scan/segmented/cuda.c
kernel_sources += \
	kernels/scan/integer_16.cu \
	kernels/scan/integer_32.cu \
	kernels/scan/integer_64.cu \
	kernels/scan/integer_8.cu \
	kernels/scan/rows/float_16.cu \
	kernels/scan/rows/float_32.cu \
	kernels/scan/rows/float_64.cu \
	kernels/scan/rows/recurrence.cu \
	kernels/scan/segmented/segmented.cu
