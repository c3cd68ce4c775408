## What the families share on the GPU.
cuda_sources += \
	lib/cuda/backend.c \
	lib/cuda/bridge.c \
	lib/cuda/device.c \
	lib/cuda/driver.c \
	lib/cuda/expansion.c \
	lib/cuda/kernel.c \
	lib/cuda/look_back.c \
	lib/cuda/memory.c \
	lib/cuda/operation.c \
	lib/cuda/status.c \
	lib/cuda/system.c \
	lib/cuda/tuning.c

## These go either side of the modules, where link-time optimisation would not leave them.
kernel_begin = lib/cuda/device_code_begin.c
kernel_end = lib/cuda/device_code_end.c
kernel_bounds = $(kernel_begin:.c=.o) $(kernel_end:.c=.o)
$(kernel_bounds): override CFLAGS += -fno-lto
