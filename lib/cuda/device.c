/* Binds a context to a GPU's primary context. The driver's calls switch to it and back, because
 * cudaSetDevice() cannot restore "none" and would make a context on the device that it restores. */
#include "lib/cuda/device.h"

#include "lib/cuda/bridge.h"
#include "lib/cuda/status.h"

#include <stdio.h>
#include <stdlib.h>

enum { OLDEST_MAJOR = 7 };

static _Thread_local bool runs_now;

/* Old drivers only say whether the context is active, and so miss a reset followed by new use. */
static CUresult get_incarnation(const struct pp_gpu *gpu, unsigned long long *incarnation)
{
    if (pp_driver.get_context_id)
        return pp_driver.get_context_id(gpu->primary, incarnation);
    unsigned flags = 0;
    int active = 0;
    const CUresult result = pp_driver.get_primary_state(gpu->device, &flags, &active);
    *incarnation = active != 0;
    return result;
}

static parprim_status attribute(int *value, enum cudaDeviceAttr which, int ordinal)
{
    return pp_cuda_status(cudaDeviceGetAttribute(value, which, ordinal), "query the GPU");
}

static parprim_status inspect(parprim_context *context, struct pp_gpu *gpu)
{
    const int ordinal = context->device;
    int major = 0, minor = 0, multiprocessors = 0, shared_bytes = 0, pageable = 0;
    char name[128];
    PP_TRY(pp_driver_status(pp_driver.get_device(&gpu->device, ordinal), "query the GPU"));
    PP_TRY(pp_driver_status(pp_driver.get_device_name(name, sizeof name, gpu->device),
                            "query the GPU"));
    PP_TRY(attribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal));
    PP_TRY(attribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal));
    PP_TRY(attribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal));
    PP_TRY(attribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal));
    PP_TRY(attribute(&pageable, cudaDevAttrPageableMemoryAccess, ordinal));
    if (major < OLDEST_MAJOR)
        return pp_fail(PARPRIM_ERROR_DEVICE,
                       "device %d (%s) is sm_%d%d, and parprim needs sm_70 or newer; set "
                       "PARPRIM_DEVICE=host to use the CPU",
                       ordinal, name, major, minor);

    gpu->multiprocessors = (unsigned)multiprocessors;
    gpu->shared_bytes = (size_t)shared_bytes;
    gpu->reaches_pageable = pageable != 0;
    (void)snprintf(context->description, sizeof context->description, "GPU %d, %s, sm_%d%d",
                   ordinal, name, major, minor);
    return PARPRIM_OK;
}

static parprim_status attach(struct pp_gpu *gpu)
{
    PP_TRY(pp_driver_status(pp_driver.retain_primary(&gpu->primary, gpu->device), "open the GPU"));
    const CUresult result = get_incarnation(gpu, &gpu->incarnation);
    if (result != CUDA_SUCCESS)
        pp_driver.release_primary(gpu->device);
    return pp_driver_status(result, "open the GPU");
}

parprim_status pp_gpu_open(parprim_context *context)
{
    int count = 0;
    PP_TRY(pp_cuda_start(&count));
    if (context->device >= count)
        return pp_fail(PARPRIM_ERROR_NO_DEVICE, "device %d does not exist; CUDA sees %d",
                       context->device, count);

    struct pp_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the context");
    parprim_status status = inspect(context, gpu);
    if (status == PARPRIM_OK)
        status = attach(gpu);
    if (status == PARPRIM_OK)
        context->state = gpu;
    else
        free(gpu);
    return status;
}

void pp_gpu_close(parprim_context *context)
{
    if (pp_cuda_check_process() == PARPRIM_OK)
        pp_driver.release_primary(pp_gpu_of(context)->device);
    free(context->state);
}

static parprim_status switch_context(const struct pp_gpu *gpu, struct pp_visit *visit)
{
    CUcontext current = NULL;
    PP_TRY(pp_driver_status(pp_driver.get_current(&current), "ask for the current context"));
    visit->previous_context = current;
    if (current == gpu->primary)
        return PARPRIM_OK;
    CUdevice device = 0;
    visit->left_own_context = /* a context that has been destroyed has no device, and no work */
        current && pp_driver.get_current_device(&device) == CUDA_SUCCESS && device == gpu->device;
    return pp_driver_status(pp_driver.set_current(gpu->primary), "switch to the GPU");
}

/* Returns the thread's mode before. The runtime's call could load modules first. This one fails
 * only where every later call does, and says why. */
static uint8_t exchange_capture_mode(CUstreamCaptureMode mode)
{
    pp_driver.exchange_capture_mode(&mode);
    return (uint8_t)mode;
}

/* In any mode but the relaxed one, allocating or waiting would end another thread's capture. */
parprim_status pp_gpu_enter(const parprim_context *context, struct pp_visit *visit)
{
    const struct pp_gpu *gpu = pp_gpu_of(context);
    PP_TRY(pp_cuda_check_process());

    unsigned long long incarnation = 0;
    if (get_incarnation(gpu, &incarnation) != CUDA_SUCCESS || incarnation != gpu->incarnation)
        return pp_fail(PARPRIM_ERROR_DEVICE,
                       "device %d was reset or shut down; destroy this context and make a new one",
                       context->device);

    PP_TRY(switch_context(gpu, visit));
    if (!visit->only_queues)
        visit->previous_capture_mode = exchange_capture_mode(CU_STREAM_CAPTURE_MODE_RELAXED);
    return PARPRIM_OK;
}

/* Work on another context's stream would run there, where no free waits for it. */
static parprim_status check_owner(const struct pp_gpu *gpu, void *stream)
{
    CUcontext owner = NULL;
    PP_TRY(pp_driver_status(pp_driver.get_stream_context(stream, &owner), "use the stream"));
    if (owner != gpu->primary)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream belongs to a CUDA context of the application's own; pass NULL, or "
                       "work in the primary context, from cuDevicePrimaryCtxRetain");
    return PARPRIM_OK;
}

parprim_status pp_gpu_use_stream(const parprim_context *context, struct pp_visit *visit,
                                 void *stream)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(stream, &capture);
    if (error == cudaErrorStreamCaptureImplicit)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream is the default stream, whose use would end a blocking stream's "
                       "graph capture; use a stream from parprim_stream_create, or capture on one");
    PP_TRY(pp_cuda_status(error, "use the stream"));
    visit->has_stream = true;
    visit->is_captured = capture != cudaStreamCaptureStatusNone;
    runs_now = !visit->is_captured;

    const bool is_legacy = !stream || stream == cudaStreamLegacy;
    const bool is_per_thread = stream == cudaStreamPerThread;
    visit->stream_identity = is_legacy ? NULL : is_per_thread ? &runs_now : stream;
    if (!visit->left_own_context)
        return PARPRIM_OK;
    if (!is_legacy && !is_per_thread)
        return check_owner(pp_gpu_of(context), stream);
    PP_TRY(pp_bridge_streams(visit->previous_context, pp_gpu_of(context)->primary, stream));
    visit->is_bridged = true;
    return PARPRIM_OK;
}

bool pp_gpu_runs_now(void)
{
    return runs_now;
}

parprim_status pp_gpu_leave(const parprim_context *context, struct pp_visit *visit)
{
    CUcontext primary = pp_gpu_of(context)->primary;
    CUstream default_stream = visit->stream_identity ? CU_STREAM_PER_THREAD : NULL;
    const parprim_status status =
        visit->is_bridged ? pp_bridge_streams(primary, visit->previous_context, default_stream)
                          : PARPRIM_OK;
    if (visit->has_stream)
        runs_now = false;
    if (!visit->only_queues)
        exchange_capture_mode(visit->previous_capture_mode);
    if (visit->previous_context != primary)
        pp_driver.set_current(visit->previous_context);
    return status;
}
