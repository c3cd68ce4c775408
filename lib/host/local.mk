## What the families share on the CPU.
core_sources += \
	lib/host/affinity.c \
	lib/host/backend.c \
	lib/host/contents.c \
	lib/host/expansion.c \
	lib/host/pool.c \
	lib/host/quota.c \
	lib/host/reach.c \
	lib/host/simd.c \
	lib/host/totals.c
