## The CPU back end and its thread pool.
host_sources = \
	lib/host/affinity.c lib/host/affinity.h \
	lib/host/backend.c lib/host/host.h \
	lib/host/contents.c lib/host/contents.h \
	lib/host/csr.c \
	lib/host/elementwise.c \
	lib/host/hash.c \
	lib/host/heads.c lib/host/heads.h \
	lib/host/histogram.c \
	lib/host/huffman.c \
	lib/host/inverse_bwt.c \
	lib/host/key_codes.h \
	lib/host/list.c \
	lib/host/machine.h \
	lib/host/merge.c \
	lib/host/move_to_front.c \
	lib/host/numbers.h \
	lib/host/permute.c \
	lib/host/pool.c lib/host/pool.h \
	lib/host/quota.c lib/host/quota.h \
	lib/host/radix.c lib/host/radix.h \
	lib/host/radix_digits.c \
	lib/host/radix_layout.c \
	lib/host/radix_passes.c lib/host/radix_passes.h \
	lib/host/random.c \
	lib/host/reach.c \
	lib/host/reduce.c \
	lib/host/rules.h \
	lib/host/scan.c lib/host/scan.h \
	lib/host/scan_avx2.c lib/host/scan_avx512.c lib/host/scan_sums.h \
	lib/host/scan_exact.c \
	lib/host/scan_rounded.c \
	lib/host/search.c \
	lib/host/segmented_scan.c \
	lib/host/segmented_strips.c lib/host/segmented_strips.h \
	lib/host/select.c \
	lib/host/simd.c lib/host/simd.h \
	lib/host/sort.c \
	lib/host/sort_strings.c \
	lib/host/suffixes.c \
	lib/host/table.c lib/host/table.h \
	lib/host/table_changes.c \
	lib/host/table_probes.c lib/host/table_probes.h \
	lib/host/top_k.c \
	lib/host/tridiagonal.c lib/host/tridiagonal.h \
	lib/host/tridiagonal_f32.c lib/host/tridiagonal_f64.c lib/host/tridiagonal_passes.h \
	lib/host/totals.c lib/host/totals.h \
	lib/host/tuning.h \
	lib/host/words.h
