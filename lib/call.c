/* The frame round every entry point. */
#include "lib/call.h"

#include "lib/check.h"

#include <pthread.h>

#if HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxInitialize(reserved) (void)0
#define nvtxRangePushA(name) 0
#define nvtxRangePop() 0
#endif

/* Left to itself, NVTX starts on first use, and rewrites its table while other threads read it. */
static void start_nvtx(void)
{
    nvtxInitialize(NULL);
}

struct pp_call pp_call_begin(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_nvtx);
    (void)nvtxRangePushA(name);
    return (struct pp_call){.name = name};
}

parprim_status pp_call_enter(struct pp_call *call, const parprim_context *context)
{
    PP_REQUIRE_HANDLE(context, PP_CONTEXT_TAG);
    PP_TRY(context->backend->enter(context, &call->visit));
    call->entered = context;
    return PARPRIM_OK;
}

parprim_status pp_call_enter_stream(struct pp_call *call, const parprim_context *context,
                                    void *stream)
{
    PP_TRY(pp_call_enter(call, context));
    return context->backend->use_stream(context, &call->visit, stream);
}

parprim_status pp_call_check_wait(const struct pp_call *call)
{
    if (call->visit.is_captured)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream is capturing a graph, so it cannot be waited for; end the capture "
                       "first");
    return PARPRIM_OK;
}

/* A claim from before a fork is that of a thread which this process lacks. */
parprim_status pp_call_claim(struct pp_call *call, const char *name, atomic_uint *claim)
{
    if (call->entered->backend->is_asynchronous)
        return PARPRIM_OK;
    if (atomic_exchange(claim, pp_process_generation()) == pp_process_generation())
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "%s is in use by another thread, and serves one call at a time; give each "
                       "thread its own, or order their calls",
                       name);
    call->claim = claim;
    return PARPRIM_OK;
}

void pp_call_report_faults(struct pp_call *call, struct pp_watch *watch)
{
    call->watch = watch;
    call->takes_fault = !call->entered->backend->is_asynchronous || pp_watch_has_fault(watch);
}

parprim_status pp_call_end(struct pp_call *call, parprim_status status)
{
    if (call->entered) {
        const parprim_status left = call->entered->backend->leave(call->entered, &call->visit);
        status = left != PARPRIM_OK ? left : status;
    }
    if (status == PARPRIM_OK && call->watch)
        status = pp_watch_report(call->watch, call->takes_fault);
    if (call->claim)
        atomic_store_explicit(call->claim, 0, memory_order_release);
    if (status != PARPRIM_OK)
        pp_publish_failure(call->name);
    (void)nvtxRangePop();
    return status;
}
