## The CUDA back end: devices, memory, and the launches of each primitive.
cuda_sources = \
	lib/cuda/backend.c \
	lib/cuda/board.c lib/cuda/board.h \
	lib/cuda/bridge.c lib/cuda/bridge.h \
	lib/cuda/csr.c \
	lib/cuda/device.c lib/cuda/device.h \
	lib/cuda/driver.c lib/cuda/driver.h \
	lib/cuda/elementwise.c \
	lib/cuda/hash.c \
	lib/cuda/histogram.c \
	lib/cuda/huffman.c \
	lib/cuda/kernel.c lib/cuda/kernel.h \
	lib/cuda/limits.h \
	lib/cuda/list.c \
	lib/cuda/memory.c lib/cuda/memory.h \
	lib/cuda/merge.c \
	lib/cuda/move_to_front.c \
	lib/cuda/operation.c lib/cuda/operation.h \
	lib/cuda/order.c lib/cuda/order.h \
	lib/cuda/permute.c \
	lib/cuda/random.c \
	lib/cuda/primitives.h \
	lib/cuda/reduce.c \
	lib/cuda/scan.c \
	lib/cuda/search.c \
	lib/cuda/segmented_scan.c \
	lib/cuda/select.c \
	lib/cuda/sort.c lib/cuda/sort.h \
	lib/cuda/sort_launches.c \
	lib/cuda/status.c lib/cuda/status.h \
	lib/cuda/system.c \
	lib/cuda/table.c lib/cuda/table.h \
	lib/cuda/table_build.c \
	lib/cuda/targets.h \
	lib/cuda/text.c \
	lib/cuda/top_k.c \
	lib/cuda/tridiagonal.c \
	lib/cuda/tuning.c lib/cuda/tuning.h
