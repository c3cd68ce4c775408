/* The frame round every entry point. */
#include "lib/core/call.h"

#include "lib/core/check.h"

#include <pthread.h>

#if HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxInitialize(reserved) (void)0
#define nvtxRangePushA(name) 0
#define nvtxRangePop() 0
#endif

#define SOLE_HOLDER UINT32_MAX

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

/* A claim from before a fork is that of threads which this process lacks. */
parprim_status pp_call_claim(struct pp_call *call, const char *name, pp_claim_word *claim,
                             bool shares)
{
    if (call->entered->backend->is_asynchronous)
        return PARPRIM_OK;
    const uint64_t generation = pp_process_generation();
    uint64_t seen = *claim, wanted = 0;
    do {
        const uint32_t holders = seen >> 32 == generation ? (uint32_t)seen : 0;
        if (holders == SOLE_HOLDER || (holders > 0 && !shares))
            return pp_fail(PARPRIM_ERROR_ARGUMENT,
                           "%s is in use by another thread, and the two calls cannot overlap; give "
                           "each thread its own, or order their calls",
                           name);
        wanted = generation << 32 | (shares ? holders + 1 : SOLE_HOLDER);
    } while (!atomic_compare_exchange_weak(claim, &seen, wanted));
    call->claim = claim;
    return PARPRIM_OK;
}

static void release_claim(pp_claim_word *claim)
{
    if ((uint32_t)*claim == SOLE_HOLDER)
        atomic_store_explicit(claim, 0, memory_order_release);
    else
        --*claim;
}

void pp_call_report_from(struct pp_call *call, struct pp_watch *watch)
{
    call->watch = watch;
    call->takes_fault = pp_watch_has_fault(watch);
}

struct pp_fault_sink pp_call_sink(struct pp_call *call, struct pp_watch *watch)
{
    if (call->entered->backend->is_asynchronous)
        return pp_watch_call(watch, call->name, &call->visit);
    return (struct pp_fault_sink){.word = &call->note};
}

static parprim_status report(const struct pp_call *call)
{
    if (call->note)
        return pp_status_of_note(call->note, NULL);
    if (call->takes_fault)
        PP_TRY(pp_watch_take_fault(call->watch));
    return call->watch ? pp_watch_check_overflow(call->watch) : PARPRIM_OK;
}

parprim_status pp_call_end(struct pp_call *call, parprim_status status)
{
    if (call->entered) {
        const parprim_status left = call->entered->backend->leave(call->entered, &call->visit);
        status = left != PARPRIM_OK ? left : status;
    }
    if (status == PARPRIM_OK)
        status = report(call);
    if (call->claim)
        release_claim(call->claim);
    if (status != PARPRIM_OK)
        pp_publish_failure(call->name);
    (void)nvtxRangePop();
    return status;
}
