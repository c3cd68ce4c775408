## Device code. Each .cu file is one module, loaded when a plan first needs it.
kernel_sources = \
	kernels/scan/float.cu \
	kernels/scan/narrow.cu \
	kernels/scan/wide.cu \
	kernels/sort/keys_32.cu \
	kernels/sort/keys_64.cu \
	kernels/sort/keys_narrow.cu \
	kernels/sort/pairs_32.cu \
	kernels/sort/pairs_64.cu \
	kernels/sort/pairs_narrow.cu \
	kernels/table/table.cu

kernel_headers = \
	kernels/common/block.cuh \
	kernels/common/dispatch.cuh \
	kernels/common/interface.h \
	kernels/common/order.cuh \
	kernels/common/prefetch.cuh \
	kernels/common/registers.cuh \
	kernels/scan/look_back.cuh \
	kernels/scan/operators.cuh \
	kernels/scan/rows.cuh \
	kernels/scan/scan.cuh \
	kernels/scan/scan.h \
	kernels/scan/tuning.h \
	kernels/sort/bins.cuh \
	kernels/sort/classify.cuh \
	kernels/sort/count.cuh \
	kernels/sort/divide.cuh \
	kernels/sort/finish.cuh \
	kernels/sort/kernels.cuh \
	kernels/sort/move_keys.cuh \
	kernels/sort/move_pairs.cuh \
	kernels/sort/prepare.cuh \
	kernels/sort/sample.cuh \
	kernels/sort/segment.cuh \
	kernels/sort/sort.h \
	kernels/sort/split.cuh \
	kernels/sort/stable_rank.cuh \
	kernels/sort/tuning.h \
	kernels/table/buckets.cuh \
	kernels/table/table.h
