## The benchmark. It is built only on request: its CUB peers are slow to compile.
.PHONY: bench

if HAVE_CUDA
EXTRA_PROGRAMS += bench/parprim-bench
CLEANFILES += bench/parprim-bench$(EXEEXT)

bench_parprim_bench_SOURCES = \
	bench/coding.cu \
	bench/cub_radix.cu bench/cub_radix.cuh \
	bench/cub_segmented.cu bench/cub_segmented.cuh \
	bench/cusparse.cuh \
	bench/device.cu bench/device.cuh \
	bench/each.cuh \
	bench/elementwise.cu \
	bench/histogram.cu \
	bench/items.cu bench/items.cuh \
	bench/keys.cu bench/keys.cuh \
	bench/limits.cu bench/limits.cuh \
	bench/linear.cu \
	bench/lookup.cu \
	bench/main.cu \
	bench/merge.cu \
	bench/multisplit.cu \
	bench/on_host.cuh \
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
	bench/table_kinds.cu \
	bench/text.cu \
	bench/thrust.cuh \
	bench/timer.cu bench/timer.cuh \
	bench/top_k.cu \
	bench/zipf_segments.cu
if HAVE_CUDPP
bench_parprim_bench_SOURCES += bench/cudpp.cu
endif
bench_parprim_bench_LDFLAGS = $(AM_LDFLAGS) -no-install $(cusparse_libs)
bench_parprim_bench_LDADD = $(cudpp_library) libparprim.la $(CUDART_LIBS) -lstdc++ -lm

## cuSPARSE is a peer if it lies beside the toolkit's runtime. `make bench cusparse=` leaves it out.
cusparse = $(wildcard $(dir $(CUDART_ARCHIVE))libcusparse.so)
cusparse_libs = $(if $(cusparse),-L$(dir $(cusparse)) -R$(realpath $(dir $(cusparse))) -lcusparse)
bench/linear.o: AM_NVCCFLAGS += -DHAVE_CUSPARSE=$(if $(cusparse),1,0)

bench: bench/parprim-bench$(EXEEXT)
else
bench:
	@echo "The benchmark times parprim beside CUB on a GPU, but this build has no CUDA." >&2
	@echo "Run configure again with --with-cuda or --with-cuda=DIR." >&2
	@exit 1
endif
