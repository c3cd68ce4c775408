## Device code. Each .cu file is one module, loaded when a plan first needs it.
kernel_sources = \
	kernels/merge/merge.cu \
	kernels/permute/permute.cu \
	kernels/scan/float.cu \
	kernels/scan/narrow.cu \
	kernels/scan/wide.cu \
	kernels/search/search.cu \
	kernels/sort/keys_32.cu \
	kernels/sort/keys_64.cu \
	kernels/sort/keys_narrow.cu \
	kernels/sort/pairs_32.cu \
	kernels/sort/pairs_64.cu \
	kernels/sort/pairs_narrow.cu \
	kernels/table/table.cu \
	kernels/top_k/top_k.cu

kernel_headers = \
	kernels/common/block.cuh \
	kernels/common/dispatch.cuh \
	kernels/common/indices.cuh \
	kernels/common/interface.h \
	kernels/common/keys.cuh \
	kernels/common/order.cuh \
	kernels/common/prefetch.cuh \
	kernels/common/registers.cuh \
	kernels/common/units.cuh \
	kernels/common/units.h \
	kernels/merge/merge.h \
	kernels/merge/tuning.h \
	kernels/permute/permute.h \
	kernels/permute/tuning.h \
	kernels/scan/look_back.cuh \
	kernels/scan/operators.cuh \
	kernels/scan/rows.cuh \
	kernels/scan/scan.cuh \
	kernels/scan/scan.h \
	kernels/scan/tuning.h \
	kernels/search/search.h \
	kernels/search/tuning.h \
	kernels/sort/bins.cuh \
	kernels/sort/bucket_space.cuh \
	kernels/sort/classify.cuh \
	kernels/sort/count.cuh \
	kernels/sort/deal.cuh \
	kernels/sort/divide.cuh \
	kernels/sort/finish.cuh \
	kernels/sort/kernels.cuh \
	kernels/sort/look_back.cuh \
	kernels/sort/move_keys.cuh \
	kernels/sort/move_pairs.cuh \
	kernels/sort/pair_tile.cuh \
	kernels/sort/passes.cuh \
	kernels/sort/prepare.cuh \
	kernels/sort/runs.cuh \
	kernels/sort/sample.cuh \
	kernels/sort/segment.cuh \
	kernels/sort/short.cuh \
	kernels/sort/sort.h \
	kernels/sort/split.cuh \
	kernels/sort/stable_rank.cuh \
	kernels/sort/tuning.h \
	kernels/sort/values.cuh \
	kernels/table/buckets.cuh \
	kernels/table/table.h \
	kernels/top_k/shortlist.cuh \
	kernels/top_k/top_k.h \
	kernels/top_k/tuning.h
