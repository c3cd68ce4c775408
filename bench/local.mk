## The benchmark. It is built only on request: its CUB peers are slow to compile.
.PHONY: bench

EXTRA_PROGRAMS += bench/parprim-bench
CLEANFILES += bench/parprim-bench$(EXEEXT)
EXTRA_DIST += bench/.clang-tidy build-aux/install-peers
bench: bench/parprim-bench$(EXEEXT) $(grids_program)

bench_parprim_bench_SOURCES = \
	bench/elementwise/host.cc \
	bench/harness/machine.cc \
	bench/harness/main.cc \
	bench/harness/report.cc \
	bench/harness/texts.cc \
	bench/map/host.cc \
	bench/scan/host.cc \
	bench/select/host.cc \
	bench/sort/host.cc \
	bench/sort/host_keys.cc \
	bench/sort/host_skew.cc \
	bench/table/host.cc \
	bench/table/host_multimap.cc \
	bench/text/host.cc
bench_parprim_bench_LDFLAGS = $(AM_LDFLAGS) -no-install $(tbb_libs) $(highway_libs)
bench_parprim_bench_LDADD = libparprim.la

## TBB and Highway are peers if the compiler finds them. `make bench tbb_libs=` leaves one out.
tbb_libs = $(if $(wildcard $(shell $(CXX) -print-file-name=libtbb.so)),-ltbb)
highway_libs = $(if $(wildcard $(shell $(CXX) -print-file-name=libhwy_contrib.so)),-lhwy_contrib -lhwy)
cpu_peer_cppflags = -DHAVE_TBB=$(if $(tbb_libs),1,0) -DHAVE_HIGHWAY=$(if $(highway_libs),1,0)
$(patsubst %.cc,%.o,$(filter %.cc,$(bench_parprim_bench_SOURCES))): \
	AM_CPPFLAGS += $(cpu_peer_cppflags)

if HAVE_CUDA
bench_shared_sources = \
	bench/harness/device.cu \
	bench/harness/keys.cu \
	bench/harness/offsets.cu \
	bench/harness/timer.cu \
	bench/sort/cub_radix.cu \
	bench/sort/cub_segmented.cu

bench_parprim_bench_SOURCES += $(bench_shared_sources)
bench_gpu_sources = \
	bench/coding/coding.cu \
	bench/elementwise/elementwise.cu \
	bench/group/group.cu \
	bench/harness/gpu.cu \
	bench/harness/items.cu \
	bench/harness/limits.cu \
	bench/histogram/histogram.cu \
	bench/linear/linear.cu \
	bench/list/list.cu \
	bench/map/edge_list.cu \
	bench/map/map.cu \
	bench/map/query_1.cu \
	bench/map/query_3.cu \
	bench/random/random.cu \
	bench/reduce/by_key.cu \
	bench/reduce/reduce.cu \
	bench/scan/recurrence.cu \
	bench/scan/scan.cu \
	bench/scan/segmented.cu \
	bench/select/expand.cu \
	bench/select/select.cu \
	bench/sort/lookup.cu \
	bench/sort/merge.cu \
	bench/sort/multisplit.cu \
	bench/sort/options.cu \
	bench/sort/segments.cu \
	bench/sort/sort.cu \
	bench/sort/top_k.cu \
	bench/table/kinds.cu \
	bench/table/multimap.cu \
	bench/table/table.cu \
	bench/table/updates.cu \
	bench/table/view.cu \
	bench/text/text.cu
if HAVE_CUDPP
bench_gpu_sources += bench/cudpp/cudpp.cu
endif
if DRAFT_KERNELS
bench_parprim_bench_SOURCES += bench/harness/draft.cu
bench/harness/draft.o: AM_NVCCFLAGS += $(addprefix -include ,$(bench_gpu_sources))
bench/harness/draft.o: $(bench_gpu_sources)
else
bench_parprim_bench_SOURCES += $(bench_gpu_sources)
endif
bench_parprim_bench_LDFLAGS += $(cusparse_libs)
bench_parprim_bench_LDADD += $(cudpp_library) $(CUDART_LIBS)

## cuSPARSE is a peer if it lies beside the toolkit's runtime. `make bench cusparse=` leaves it out.
cusparse = $(wildcard $(dir $(CUDART_ARCHIVE))libcusparse.so)
cusparse_libs = $(if $(cusparse),-L$(dir $(cusparse)) -R$(realpath $(dir $(cusparse))) -lcusparse)
bench/linear/linear.o bench/harness/draft.o: AM_NVCCFLAGS += -DHAVE_CUSPARSE=$(if $(cusparse),1,0)

EXTRA_PROGRAMS += bench/parprim-grids
grids_program = bench/parprim-grids$(EXEEXT)
CLEANFILES += $(grids_program) bench/peers.stamp

bench_parprim_grids_SOURCES = \
	$(bench_shared_sources) \
	bench/harness/grid/cell.cc \
	bench/harness/grid/main.cc \
	bench/harness/grid/report.cc \
	bench/harness/grid/rig.cu \
	bench/sort/grid/cub_top_k.cu \
	bench/sort/grid/sort.cu \
	bench/sort/grid/top_k.cu \
	bench/table/grid/table.cu
if HAVE_CUCO
bench_parprim_grids_SOURCES += bench/table/grid/cuco.cu
endif
if HAVE_FLASHINFER
bench_parprim_grids_SOURCES += bench/sort/grid/flashinfer.cu
endif
bench_parprim_grids_LDFLAGS = $(AM_LDFLAGS) -no-install
bench_parprim_grids_LDADD = libparprim.la $(CUDART_LIBS)

## The peers that configure was given. All the benchmark's files must see one CUB, and the library's
## never see it. The stamp rebuilds them when the peers change.
bench_cuda_objects = $(sort $(patsubst %.cu,%.o,$(filter %.cu, \
	$(bench_parprim_bench_SOURCES) $(bench_parprim_grids_SOURCES))))
$(bench_cuda_objects): AM_NVCCFLAGS += $(addprefix -I,$(PEER_CUB))
$(bench_cuda_objects): bench/peers.stamp
bench/peers.stamp: Makefile
	@$(MKDIR_P) $(@D) && peers='$(PEER_CUB) $(PEER_FLASHINFER) $(PEER_CUCO)' && \
	    { echo "$$peers" | cmp -s - $@ || echo "$$peers" >$@; }

bench/sort/grid/top_k.o: AM_NVCCFLAGS += -DHAVE_FLASHINFER=$(if $(PEER_FLASHINFER),1,0)
bench/sort/grid/flashinfer.o: AM_NVCCFLAGS += -isystem $(PEER_FLASHINFER) -DNDEBUG \
	-DFLASHINFER_VERSION=\"$(FLASHINFER_VERSION)\" --extended-lambda --expt-relaxed-constexpr
bench/table/grid/table.o: AM_NVCCFLAGS += -DHAVE_CUCO=$(if $(PEER_CUCO),1,0)
bench/table/grid/cuco.o: AM_NVCCFLAGS += -isystem $(PEER_CUCO) -isystem $(PEER_CUCO)/rapids -DNDEBUG \
	--extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wno-deprecated-declarations
endif

TESTS += bench/harness/grid/chart-test.sh bench/harness/grid/heat-map-test.sh
AM_TESTS_ENVIRONMENT += export AWK='$(AWK)';
picture_scripts = $(patsubst %,bench/harness/grid/%.awk,cells chart heat-map)
test_bundle_files += $(picture_scripts)
EXTRA_DIST += $(picture_scripts) bench/harness/grid/chart-test.sh bench/harness/grid/heat-map-test.sh
