/* Events: marks in a stream, to wait for or to time by. */
#include "lib/core/call.h"
#include "lib/core/check.h"

#include <stdlib.h>

struct parprim_event {
    uint64_t tag;
    parprim_context *context;
    void *mark; /* the back end's */
    atomic_bool recorded, is_captured;
};

static parprim_status create(struct pp_call *call, parprim_context *context, parprim_event **event)
{
    PP_REQUIRE(event);
    *event = NULL;
    PP_TRY(pp_call_enter(call, context));

    parprim_event *created = calloc(1, sizeof *created);
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the event");
    const parprim_status status = context->backend->event_create(&created->mark);
    if (status != PARPRIM_OK) {
        free(created);
        return status;
    }
    created->tag = PP_EVENT_TAG;
    created->context = context;
    pp_context_retain(context);
    *event = created;
    return PARPRIM_OK;
}

parprim_status parprim_event_create(parprim_context *context, parprim_event **event)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, create(&call, context, event));
}

parprim_status parprim_event_destroy(parprim_event *event)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = event ? pp_check_tag("event", event, PP_EVENT_TAG) : PARPRIM_OK;
    if (event && status == PARPRIM_OK) {
        pp_context_dispose(event->context, event->context->backend->event_destroy, event->mark);
        pp_context_release(event->context);
        free(event);
    }
    return pp_call_end(&call, status);
}

static parprim_status record(struct pp_call *call, parprim_event *event, void *stream)
{
    PP_REQUIRE_HANDLE(event, PP_EVENT_TAG);
    PP_TRY(pp_call_enter_stream(call, event->context, stream));
    PP_TRY(event->context->backend->event_record(event->mark, stream));
    event->recorded = true;
    event->is_captured = call->visit.is_captured;
    return PARPRIM_OK;
}

parprim_status parprim_event_record(parprim_event *event, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, record(&call, event, stream));
}

static parprim_status make_wait(struct pp_call *call, parprim_context *context, void *stream,
                                parprim_event *event)
{
    PP_REQUIRE_HANDLE(event, PP_EVENT_TAG);
    PP_TRY(pp_call_enter_stream(call, context, stream));
    if (event->context->backend != context->backend)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "event and context must both be on GPUs or both on the host");
    if (event->context != context) /* a device reset ends an event, though a newer context works */
        PP_TRY(pp_context_check(event->context));
    return context->backend->stream_wait(stream, event->mark);
}

parprim_status parprim_stream_wait(parprim_context *context, void *stream, parprim_event *event)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, make_wait(&call, context, stream, event));
}

/* CUDA would refuse too, but end the capture. */
static parprim_status wait_for(const parprim_event *event, const char *name)
{
    if (event->is_captured)
        return pp_fail(
            PARPRIM_ERROR_ARGUMENT,
            "%s was last recorded during a graph capture, so it marks no work to wait for", name);
    return event->context->backend->event_synchronize(event->mark);
}

static parprim_status synchronize(struct pp_call *call, parprim_event *event)
{
    PP_REQUIRE_HANDLE(event, PP_EVENT_TAG);
    PP_TRY(pp_call_enter(call, event->context));
    return wait_for(event, "event");
}

parprim_status parprim_event_synchronize(parprim_event *event)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, synchronize(&call, event));
}

static parprim_status elapsed(struct pp_call *call, parprim_event *start, parprim_event *end,
                              double *seconds)
{
    PP_REQUIRE_HANDLE(start, PP_EVENT_TAG);
    PP_REQUIRE_HANDLE(end, PP_EVENT_TAG);
    PP_REQUIRE(seconds);
    if (start->context != end->context)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "start and end belong to different contexts");
    if (!start->recorded || !end->recorded)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "%s was never recorded",
                       start->recorded ? "end" : "start");
    PP_TRY(pp_call_enter(call, start->context));
    PP_TRY(wait_for(start, "start"));
    PP_TRY(wait_for(end, "end"));
    return start->context->backend->event_elapsed(start->mark, end->mark, seconds);
}

parprim_status parprim_event_elapsed(parprim_event *start, parprim_event *end, double *seconds)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, elapsed(&call, start, end, seconds));
}
