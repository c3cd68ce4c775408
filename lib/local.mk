## Entry points: argument checks and life cycles, the same for every back end.
core_sources = \
	lib/backend.h \
	lib/call.c lib/call.h \
	lib/carry.c lib/carry.h \
	lib/check.c lib/check.h \
	lib/context.c lib/context.h \
	lib/elementwise.c lib/elementwise.h \
	lib/error.c lib/error.h \
	lib/event.c \
	lib/histogram.c lib/histogram.h \
	lib/memory.c lib/memory.h \
	lib/merge.c lib/merge.h \
	lib/multisplit.c \
	lib/operands.c lib/operands.h \
	lib/pairs.c lib/pairs.h \
	lib/permute.c lib/permute.h \
	lib/plan.c lib/plan.h \
	lib/reduce.c lib/reduce.h \
	lib/registry.c lib/registry.h \
	lib/scan.c lib/scan.h \
	lib/search.c lib/search.h \
	lib/segmented_scan.c lib/segmented_scan.h \
	lib/select.c lib/select.h \
	lib/shape.h \
	lib/sizes.h \
	lib/sort.c lib/sort.h \
	lib/sorter.c lib/sorter.h \
	lib/stream.c lib/stream.h \
	lib/system.c lib/system.h \
	lib/table.c lib/table.h \
	lib/top_k.c lib/top_k.h \
	lib/types.c lib/types.h \
	lib/version.c \
	lib/workspace.h
