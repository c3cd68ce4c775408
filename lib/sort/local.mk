core_sources += \
	lib/sort/host.c \
	lib/sort/host_radix.c \
	lib/sort/host_radix_digits.c \
	lib/sort/host_radix_layout.c \
	lib/sort/host_radix_passes.c \
	lib/sort/host_radix_sample.c \
	lib/sort/merge/host.c \
	lib/sort/merge/merge.c \
	lib/sort/multisplit.c \
	lib/sort/pairs.c \
	lib/sort/permute/host.c \
	lib/sort/permute/permute.c \
	lib/sort/search/host.c \
	lib/sort/search/search.c \
	lib/sort/sort.c \
	lib/sort/sorter.c \
	lib/sort/top_k/host.c \
	lib/sort/top_k/host_filter.c \
	lib/sort/top_k/host_radix_select.c \
	lib/sort/top_k/top_k.c
cuda_sources += \
	lib/sort/cuda.c \
	lib/sort/cuda_counting_sort.c \
	lib/sort/cuda_launches.c \
	lib/sort/cuda_sample_layout.c \
	lib/sort/cuda_sample_sort.c \
	lib/sort/cuda_tuning.c \
	lib/sort/merge/cuda.c \
	lib/sort/permute/cuda.c \
	lib/sort/search/cuda.c \
	lib/sort/top_k/cuda.c \
	lib/sort/top_k/cuda_layout.c
kernel_sources += \
	kernels/sort/counting_sort.cu \
	kernels/sort/keys_32.cu \
	kernels/sort/keys_64.cu \
	kernels/sort/keys_narrow.cu \
	kernels/sort/merge/merge.cu \
	kernels/sort/pairs_32.cu \
	kernels/sort/pairs_64.cu \
	kernels/sort/pairs_narrow.cu \
	kernels/sort/permute/locked_scatter.cu \
	kernels/sort/permute/permute.cu \
	kernels/sort/sample_sort/keys_16.cu \
	kernels/sort/sample_sort/keys_32.cu \
	kernels/sort/sample_sort/keys_64.cu \
	kernels/sort/search/search.cu \
	kernels/sort/top_k/keys_128.cu \
	kernels/sort/top_k/keys_32.cu \
	kernels/sort/top_k/keys_64.cu \
	kernels/sort/top_k/keys_narrow.cu
