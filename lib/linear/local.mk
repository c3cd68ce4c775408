core_sources += \
	lib/linear/csr/csr.c \
	lib/linear/csr/host.c \
	lib/linear/tridiagonal/host.c \
	lib/linear/tridiagonal/host_f32.c \
	lib/linear/tridiagonal/host_f64.c \
	lib/linear/tridiagonal/tridiagonal.c
cuda_sources += \
	lib/linear/csr/cuda.c \
	lib/linear/tridiagonal/cuda.c
kernel_sources += \
	kernels/linear/csr/csr.cu \
	kernels/linear/tridiagonal/tridiagonal.cu
