## Device code. Each .cu file is one module, loaded when a plan first needs it.
kernel_sources = \
	kernels/scan/float.cu \
	kernels/scan/narrow.cu \
	kernels/scan/wide.cu \
	kernels/sort/stable.cu \
	kernels/sort/top_down.cu \
	kernels/table/table.cu

kernel_headers = \
	kernels/common/block.cuh \
	kernels/common/dispatch.cuh \
	kernels/common/interface.h \
	kernels/common/order.cuh \
	kernels/scan/look_back.cuh \
	kernels/scan/operators.cuh \
	kernels/scan/rows.cuh \
	kernels/scan/scan.cuh \
	kernels/scan/scan.h \
	kernels/scan/tuning.h \
	kernels/sort/count.cuh \
	kernels/sort/divide.cuh \
	kernels/sort/finish.cuh \
	kernels/sort/move.cuh \
	kernels/sort/prepare.cuh \
	kernels/sort/segment.cuh \
	kernels/sort/stable.h \
	kernels/sort/top_down.h \
	kernels/sort/tuning.h \
	kernels/table/buckets.cuh \
	kernels/table/table.h
