## Entry points: argument checks and life cycles, the same for every back end.
core_sources = \
	lib/backend.h \
	lib/call.c lib/call.h \
	lib/carry.c lib/carry.h \
	lib/check.c lib/check.h \
	lib/coding.c lib/coding.h \
	lib/context.c lib/context.h \
	lib/csr.c lib/csr.h \
	lib/elementwise.c lib/elementwise.h \
	lib/error.c lib/error.h \
	lib/event.c \
	lib/extent.c lib/extent.h \
	lib/flags.h \
	lib/hash.c lib/hash.h \
	lib/histogram.c lib/histogram.h \
	lib/inverse_bwt.c \
	lib/list.c lib/list.h \
	lib/memory.c lib/memory.h \
	lib/merge.c lib/merge.h \
	lib/multimap.c lib/multimap.h \
	lib/multisplit.c \
	lib/operands.c lib/operands.h \
	lib/pairs.c lib/pairs.h \
	lib/permute.c lib/permute.h \
	lib/plan.c lib/plan.h \
	lib/random.c lib/random.h \
	lib/reduce.c lib/reduce.h \
	lib/registry.c lib/registry.h \
	lib/scan.c lib/scan.h \
	lib/search.c lib/search.h \
	lib/segmented_scan.c lib/segmented_scan.h \
	lib/select.c lib/select.h \
	lib/shape.h \
	lib/sizes.h \
	lib/sort.c lib/sort.h \
	lib/sort_strings.c \
	lib/sorter.c lib/sorter.h \
	lib/stream.c lib/stream.h \
	lib/suffixes.c \
	lib/system.c lib/system.h \
	lib/table.c lib/table.h lib/table_calls.c \
	lib/text.c lib/text.h \
	lib/top_k.c lib/top_k.h \
	lib/tridiagonal.c lib/tridiagonal.h \
	lib/turns.c lib/turns.h \
	lib/types.c lib/types.h \
	lib/version.c \
	lib/watch.c lib/watch.h \
	lib/workspace.h
