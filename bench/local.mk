## The benchmark. It is built only on request: its CUB peers are slow to compile.
.PHONY: bench

EXTRA_PROGRAMS += bench/parprim-bench
CLEANFILES += bench/parprim-bench$(EXEEXT)
EXTRA_DIST += bench/.clang-tidy
bench: bench/parprim-bench$(EXEEXT)

bench_parprim_bench_SOURCES = \
	bench/cpu/machine.cc bench/cpu/machine.h \
	bench/cpu/scan.cc \
	bench/cpu/sort.cc \
	bench/cpu/table.cc \
	bench/main.cc \
	bench/report.cc bench/report.h \
	bench/status.h \
	bench/suite.h
bench_parprim_bench_LDFLAGS = $(AM_LDFLAGS) -no-install $(tbb_libs) $(highway_libs)
bench_parprim_bench_LDADD = libparprim.la

## TBB and Highway are peers if the compiler finds them. `make bench tbb_libs=` leaves one out.
tbb_libs = $(if $(wildcard $(shell $(CXX) -print-file-name=libtbb.so)),-ltbb)
highway_libs = $(if $(wildcard $(shell $(CXX) -print-file-name=libhwy_contrib.so)),-lhwy_contrib -lhwy)
cpu_peer_cppflags = -DHAVE_TBB=$(if $(tbb_libs),1,0) -DHAVE_HIGHWAY=$(if $(highway_libs),1,0)
bench/cpu/%.o: AM_CPPFLAGS += $(cpu_peer_cppflags)

if HAVE_CUDA
bench_parprim_bench_SOURCES += \
	bench/coding.cu \
	bench/cub_radix.cu bench/cub_radix.cuh \
	bench/cub_segmented.cu bench/cub_segmented.cuh \
	bench/cusparse.cuh \
	bench/device.cu bench/device.cuh \
	bench/each.cuh \
	bench/elementwise.cu \
	bench/gpu.cu \
	bench/histogram.cu \
	bench/items.cu bench/items.cuh \
	bench/keys.cu bench/keys.cuh \
	bench/limits.cu bench/limits.cuh \
	bench/linear.cu \
	bench/lookup.cu \
	bench/merge.cu \
	bench/multisplit.cu \
	bench/offsets.cu bench/offsets.cuh \
	bench/on_host.cuh \
	bench/race.cuh \
	bench/random.cuh \
	bench/reduce.cu \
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
	bench/top_k.cu
if HAVE_CUDPP
bench_parprim_bench_SOURCES += bench/cudpp.cu
endif
bench_parprim_bench_LDFLAGS += $(cusparse_libs)
bench_parprim_bench_LDADD += $(cudpp_library) $(CUDART_LIBS)

## cuSPARSE is a peer if it lies beside the toolkit's runtime. `make bench cusparse=` leaves it out.
cusparse = $(wildcard $(dir $(CUDART_ARCHIVE))libcusparse.so)
cusparse_libs = $(if $(cusparse),-L$(dir $(cusparse)) -R$(realpath $(dir $(cusparse))) -lcusparse)
bench/linear.o: AM_NVCCFLAGS += -DHAVE_CUSPARSE=$(if $(cusparse),1,0)
endif

## Redraws the README's chart, in the source tree. A bad CSV leaves the old one.
.PHONY: chart
chart:
	$(AM_V_GEN)svg=$$(LC_ALL=C $(AWK) -f $(srcdir)/bench/chart.awk $(srcdir)/doc/speed.csv) && \
	    printf '%s\n' "$$svg" >$(srcdir)/doc/speed.svg

TESTS += bench/chart-test.sh
AM_TESTS_ENVIRONMENT += export AWK='$(AWK)';
test_bundle_files += bench/chart.awk doc/speed.csv doc/speed.svg
EXTRA_DIST += bench/chart.awk bench/chart-test.sh
