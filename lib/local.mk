## Entry points: argument checks and life cycles, the same for every back end.
core_sources = \
	lib/backend.h \
	lib/call.c lib/call.h \
	lib/check.c lib/check.h \
	lib/context.c lib/context.h \
	lib/error.c lib/error.h \
	lib/event.c \
	lib/memory.c lib/memory.h \
	lib/plan.c lib/plan.h \
	lib/registry.c lib/registry.h \
	lib/scan.c lib/scan.h \
	lib/sizes.h \
	lib/sort.c lib/sort.h \
	lib/stream.c lib/stream.h \
	lib/system.c lib/system.h \
	lib/table.c lib/table.h \
	lib/types.c lib/types.h \
	lib/version.c
