/* Streams that a context creates for programs without CUDA headers. */
#include "lib/core/stream.h"

#include "lib/core/call.h"
#include "lib/core/check.h"
#include "lib/core/registry.h"

#include <stdlib.h>

/* A stream's record is just its handle. */
static void discard(parprim_context *context, void **record)
{
    if (*record)
        pp_context_dispose(context, context->backend->stream_destroy, *record);
    free(record);
}

void pp_release_leftover_streams(parprim_context *context)
{
    for (void **record; (record = pp_registry_take_any(&context->streams));)
        discard(context, record);
}

static parprim_status create(struct pp_call *call, parprim_context *context, void **stream)
{
    PP_REQUIRE(stream);
    *stream = NULL;
    PP_TRY(pp_call_enter(call, context));

    void **record = calloc(1, sizeof *record);
    if (!record)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to record the stream");
    parprim_status status = context->backend->stream_create(record);
    if (status == PARPRIM_OK && !pp_registry_add(&context->streams, record))
        status = pp_fail(PARPRIM_ERROR_MEMORY, "no host memory to record the stream");
    if (status == PARPRIM_OK)
        *stream = *record;
    else
        discard(context, record);
    return status;
}

parprim_status parprim_stream_create(parprim_context *context, void **stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, create(&call, context, stream));
}

static parprim_status destroy(parprim_context *context, void *stream)
{
    if (!stream)
        return PARPRIM_OK;
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    void **record = pp_registry_take(&context->streams, stream);
    if (!record)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream (%p) is not from parprim_stream_create in this context, or is "
                       "already destroyed",
                       stream);
    discard(context, record);
    return PARPRIM_OK;
}

parprim_status parprim_stream_destroy(parprim_context *context, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, destroy(context, stream));
}

static parprim_status synchronize(struct pp_call *call, parprim_context *context, void *stream)
{
    PP_TRY(pp_call_enter_stream(call, context, stream));
    PP_TRY(pp_call_check_wait(call));
    PP_TRY(context->backend->stream_synchronize(stream));
    return pp_report_stream_faults(context, &call->visit);
}

parprim_status parprim_synchronize(parprim_context *context, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, synchronize(&call, context, stream));
}
