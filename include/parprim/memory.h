/* Memory for the arrays of a context. Memory from cudaMalloc() or any other CUDA allocator works
 * too. On the CPU every kind is ordinary host memory, so one program runs on both. */
#ifndef PARPRIM_MEMORY_H
#define PARPRIM_MEMORY_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum parprim_memory {
    PARPRIM_MEMORY_DEVICE = 0, /* on the GPU; the host reaches it through parprim_copy() */
    PARPRIM_MEMORY_PINNED = 1, /* on the host; the GPU reaches it, and copies do not wait */
    PARPRIM_MEMORY_UNIFIED = 2 /* managed memory: both the host and the GPU can use it */
} parprim_memory;

/* Allocates uninitialised memory, aligned to 256 bytes. Zero bytes give NULL. May wait. */
PARPRIM_API parprim_status parprim_alloc(parprim_context *context, void **pointer, size_t bytes,
                                         parprim_memory kind);

/* Frees what parprim_alloc() gave in this context. NULL succeeds; any other pointer is refused.
 * Safe with work in flight. May wait. */
PARPRIM_API parprim_status parprim_free(parprim_context *context, void *pointer);

/* Copies in stream order between any two kinds of memory, ordinary host memory included. The two
 * ranges must not overlap, unless they are identical. With ordinary host memory on either side the
 * call may wait. Call parprim_synchronize() before the host reads `to`. */
PARPRIM_API parprim_status parprim_copy(parprim_context *context, void *to, const void *from,
                                        size_t bytes, void *stream);

/* Returns memory that is ready for use on any stream, or NULL if there is none. */
typedef void *(*parprim_allocate_fn)(void *user, size_t bytes, size_t alignment,
                                     parprim_memory kind);

/* Frees a block. It gets the size, alignment and kind with which the block was allocated. No work
 * still uses it. */
typedef void (*parprim_release_fn)(void *user, void *pointer, size_t bytes, size_t alignment,
                                   parprim_memory kind);

/* From now on, parprim_alloc(), workspaces and tables get their memory from these callbacks; two
 * NULLs restore the built-in allocator. Every block goes back to the allocator that gave it, unless
 * a device reset took it first, so the callbacks and `user` must outlive their blocks. The
 * callbacks run on the thread that creates or destroys, with the context's GPU current, and may run
 * concurrently. */
PARPRIM_API parprim_status parprim_context_set_allocator(parprim_context *context,
                                                         parprim_allocate_fn allocate,
                                                         parprim_release_fn release, void *user);

#ifdef __cplusplus
}
#endif

#endif
