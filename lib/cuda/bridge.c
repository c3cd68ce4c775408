/* Ordering one context's default stream after another's. All calls are the driver's, as the
 * runtime's would set it up in the application's context. */
#include "lib/cuda/bridge.h"

#include "lib/core/error.h"

static const char action[] = "order the default streams of two CUDA contexts";

/* Asking fails where using the stream would end another stream's capture. */
static parprim_status switch_to(CUcontext context, CUstream stream)
{
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    PP_TRY(pp_driver_status(pp_driver.set_current(context), action));
    PP_TRY(pp_driver_status(pp_driver.is_capturing(stream, &capture), action));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream is capturing under a CUDA context of the application's own; make "
                       "the primary context current, from cuDevicePrimaryCtxRetain");
    return PARPRIM_OK;
}

static parprim_status pass_mark(CUevent mark, CUcontext to, CUstream stream)
{
    PP_TRY(pp_driver_status(pp_driver.record_event(mark, stream), action));
    PP_TRY(switch_to(to, stream));
    return pp_driver_status(pp_driver.await_event(stream, mark, 0), action);
}

parprim_status pp_bridge_streams(CUcontext from, CUcontext to, CUstream stream)
{
    CUevent mark = NULL;
    PP_TRY(switch_to(from, stream));
    PP_TRY(pp_driver_status(pp_driver.create_event(&mark, CU_EVENT_DISABLE_TIMING), action));
    const parprim_status status = pass_mark(mark, to, stream);
    pp_driver.destroy_event(mark);
    return status;
}
