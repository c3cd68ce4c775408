/* The frame round every entry point. */
#include "lib/call.h"

#include "lib/check.h"

#if HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) 0
#define nvtxRangePop() 0
#endif

struct pp_call pp_call_begin(const char *name)
{
    (void)nvtxRangePushA(name);
    return (struct pp_call){.name = name};
}

parprim_status pp_call_enter(struct pp_call *call, const parprim_context *context)
{
    PP_REQUIRE(context);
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
