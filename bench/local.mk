## The benchmark. It is built only on request: its CUB peers are slow to compile.
.PHONY: bench

if HAVE_CUDA
EXTRA_PROGRAMS += bench/parprim-bench
CLEANFILES += bench/parprim-bench$(EXEEXT)

bench_parprim_bench_SOURCES = \
	bench/cub_radix.cu bench/cub_radix.cuh \
	bench/cub_segmented.cu bench/cub_segmented.cuh \
	bench/device.cu bench/device.cuh \
	bench/each.cuh \
	bench/elementwise.cu \
	bench/histogram.cu \
	bench/items.cu bench/items.cuh \
	bench/keys.cu bench/keys.cuh \
	bench/limits.cu bench/limits.cuh \
	bench/lookup.cu \
	bench/main.cu \
	bench/merge.cu \
	bench/multisplit.cu \
	bench/race.cuh \
	bench/random.cuh \
	bench/reduce.cu \
	bench/report.cu bench/report.cuh \
	bench/row.cuh \
	bench/scan.cu \
	bench/segmented_scan.cu \
	bench/segments.cu \
	bench/select.cu \
	bench/sort.cu \
	bench/sort_options.cu \
	bench/table.cu \
	bench/thrust.cuh \
	bench/timer.cu bench/timer.cuh \
	bench/top_k.cu \
	bench/zipf_segments.cu
bench_parprim_bench_LDFLAGS = $(AM_LDFLAGS) -no-install
bench_parprim_bench_LDADD = libparprim.la $(CUDART_LIBS) -lstdc++ -lm

bench: bench/parprim-bench$(EXEEXT)
else
bench:
	@echo "The benchmark times parprim beside CUB on a GPU, but this build has no CUDA." >&2
	@echo "Run configure again with --with-cuda or --with-cuda=DIR." >&2
	@exit 1
endif
