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
    PP_TRY(context->backend->enter(context, &call->previous));
    call->entered = context;
    return PARPRIM_OK;
}

parprim_status pp_call_end(struct pp_call *call, parprim_status status)
{
    if (call->entered)
        call->entered->backend->leave(call->entered, call->previous);
    if (status != PARPRIM_OK)
        pp_publish_failure(call->name);
    (void)nvtxRangePop();
    return status;
}
