/* The GPU that a context is bound to. */
#ifndef PP_CUDA_DEVICE_H
#define PP_CUDA_DEVICE_H

#include "lib/core/context.h"
#include "lib/cuda/driver.h"

struct pp_gpu {
    CUdevice device;
    CUcontext primary;
    unsigned long long incarnation; /* of the primary context; a device reset ends it */
    unsigned multiprocessors;
    size_t shared_bytes; /* the most that a block may ask for */
    bool reaches_pageable;
};

static inline const struct pp_gpu *pp_gpu_of(const parprim_context *context)
{
    return context->state;
}

/* See struct pp_backend. */
parprim_status pp_gpu_open(parprim_context *context);
void pp_gpu_close(parprim_context *context);
parprim_status pp_gpu_enter(const parprim_context *context, struct pp_visit *visit);
parprim_status pp_gpu_use_stream(const parprim_context *context, struct pp_visit *visit,
                                 void *stream);
parprim_status pp_gpu_leave(const parprim_context *context, struct pp_visit *visit);

/* Whether this thread's present call has a stream, and that is not capturing a graph. */
bool pp_gpu_runs_now(void);

#endif
