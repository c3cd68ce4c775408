/* The memory of a GPU's context. See struct pp_backend. */
#ifndef PP_CUDA_MEMORY_H
#define PP_CUDA_MEMORY_H

#include "lib/core/context.h"

bool pp_gpu_drain(void);
parprim_status pp_gpu_check_reach(const parprim_context *context, const char *name,
                                  const void *pointer);
parprim_status pp_gpu_allocate(void **pointer, size_t bytes, parprim_memory kind);
void pp_gpu_release(void *pointer, parprim_memory kind);
parprim_status pp_gpu_share_page(void **on_host, void **on_device);
void pp_gpu_release_page(const parprim_context *context, void *on_host);

#endif
