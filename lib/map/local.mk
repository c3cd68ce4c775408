map_compiler_sources = \
	lib/map/compiler/arrays.c \
	lib/map/compiler/builtins.c \
	lib/map/compiler/checker.c \
	lib/map/compiler/compile.c \
	lib/map/compiler/compiler.c \
	lib/map/compiler/flattener.c \
	lib/map/compiler/generator.c \
	lib/map/compiler/graph.c \
	lib/map/compiler/lexer.c \
	lib/map/compiler/library.c \
	lib/map/compiler/operators.c \
	lib/map/compiler/parser.c \
	lib/map/compiler/paths.c
core_sources += \
	$(map_compiler_sources) \
	lib/map/evaluate.c \
	lib/map/host.c \
	lib/map/host_avx2.c \
	lib/map/host_portable.c \
	lib/map/map.c
cuda_sources += lib/map/cuda.c
kernel_sources += kernels/map/map.cu

## These let sqrt() and the roundings vectorise, and change no result.
lib/map/libppcore_a-host_avx2.o lib/map/libppcore_a-host_portable.o: \
	part_cflags += -fno-math-errno -fno-trapping-math

## Otherwise nvcc finds a step's operation by a tree of seven branches.
kernels/map/map.o: AM_NVCCFLAGS += $(NVCC_JUMP_TABLE_FLAG)
