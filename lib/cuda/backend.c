/* The CUDA back end's table, and the parts of it that are one runtime call each. */
#include "lib/cuda/device.h"
#include "lib/cuda/memory.h"
#include "lib/cuda/status.h"

static parprim_status copy(void *to, const void *from, size_t bytes, void *stream)
{
    return pp_cuda_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy");
}

static parprim_status stream_create(void **stream)
{
    cudaStream_t created = NULL;
    PP_TRY(pp_cuda_status(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking),
                          "create a stream"));
    *stream = created;
    return PARPRIM_OK;
}

static void stream_destroy(void *stream)
{
    cudaStreamDestroy(stream);
}

static parprim_status stream_synchronize(void *stream)
{
    return pp_cuda_status(cudaStreamSynchronize(stream), "finish the stream's work");
}

static parprim_status stream_wait(void *stream, void *event)
{
    return pp_cuda_status(cudaStreamWaitEvent(stream, event, 0), "make the stream wait");
}

static parprim_status event_create(void **event)
{
    cudaEvent_t created = NULL;
    PP_TRY(pp_cuda_status(cudaEventCreate(&created), "create an event"));
    *event = created;
    return PARPRIM_OK;
}

static void event_destroy(void *event)
{
    cudaEventDestroy(event);
}

static parprim_status event_record(void *event, void *stream)
{
    return pp_cuda_status(cudaEventRecord(event, stream), "record the event");
}

static parprim_status event_synchronize(void *event)
{
    return pp_cuda_status(cudaEventSynchronize(event), "reach the event");
}

static parprim_status event_elapsed(void *start, void *end, double *seconds)
{
    float milliseconds = 0;
    PP_TRY(pp_cuda_status(cudaEventElapsedTime(&milliseconds, start, end), "time the events"));
    *seconds = (double)milliseconds / 1000;
    return PARPRIM_OK;
}

#define PLANNER(name, plan_tag) .plan_##name = pp_cuda_plan_##name,

/* clang-format off */
const struct pp_backend pp_cuda_backend = {
    .is_asynchronous = true,
    .open = pp_gpu_open,
    .close = pp_gpu_close,
    .enter = pp_gpu_enter,
    .use_stream = pp_gpu_use_stream,
    .leave = pp_gpu_leave,
    .drain = pp_gpu_drain,
    .check_reach = pp_gpu_check_reach,
    .allocate = pp_gpu_allocate,
    .release = pp_gpu_release,
    .share_page = pp_gpu_share_page,
    .release_page = pp_gpu_release_page,
    .copy = copy,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_wait = stream_wait,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_synchronize = event_synchronize,
    .event_elapsed = event_elapsed,
    .sort_carries = pp_cuda_sort_carries,
    PP_PLANNERS(PLANNER)
};
/* clang-format on */
