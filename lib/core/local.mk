## What every entry point shares, on either back end.
core_sources += \
	lib/core/call.c \
	lib/core/carry.c \
	lib/core/check.c \
	lib/core/context.c \
	lib/core/error.c \
	lib/core/event.c \
	lib/core/extent.c \
	lib/core/memory.c \
	lib/core/operands.c \
	lib/core/plan.c \
	lib/core/registry.c \
	lib/core/stream.c \
	lib/core/system.c \
	lib/core/types.c \
	lib/core/version.c \
	lib/core/watch.c
