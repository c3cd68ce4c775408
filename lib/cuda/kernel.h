/* Loading and launching kernels. */
#ifndef PP_CUDA_KERNEL_H
#define PP_CUDA_KERNEL_H

#include "lib/core/plan.h"
#include "lib/cuda/device.h"

enum { PP_WARP_THREADS = 32 };

struct pp_kernel {
    const void *address;
    unsigned threads;
    size_t shared_bytes;
    unsigned resident_blocks; /* how many the whole GPU runs at once */
    bool can_await;           /* its code is for a GPU on which await_stream() works */
    unsigned cluster_blocks;  /* for pp_kernel_launch_early(); 0 or 1 for no clusters */
};

/* Refuses a size at which the kernels' 32-bit numbers of tiles would overflow. */
parprim_status pp_check_gpu_count(const char *name, size_t count);

/* Loads the kernel now, since a lazy load at its first launch would wait for the device. */
parprim_status pp_kernel_load(struct pp_kernel *kernel, const parprim_plan *plan,
                              const void *address, unsigned threads, size_t shared_bytes);

/* How many blocks of a loaded kernel a cluster can have: 1 on a GPU without clusters. */
parprim_status pp_kernel_most_cluster_blocks(const struct pp_kernel *kernel, size_t *blocks);

/* `arguments` is the kernel's one struct, and is copied. */
parprim_status pp_kernel_launch(const struct pp_kernel *kernel, size_t blocks, void *arguments,
                                void *stream);

/* The same for a kernel that begins with await_stream(). It may start before the stream's last
 * kernel has ended, which hides a microsecond. */
parprim_status pp_kernel_launch_early(const struct pp_kernel *kernel, size_t blocks,
                                      void *arguments, void *stream);

parprim_status pp_cuda_zero(void *pointer, size_t bytes, void *stream);

#endif
