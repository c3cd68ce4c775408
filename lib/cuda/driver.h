/* Starting CUDA, and the few driver calls that the runtime has no equal for. */
#ifndef PP_CUDA_DRIVER_H
#define PP_CUDA_DRIVER_H

#include <cuda.h>
#include <parprim/base.h>
#include <stdbool.h>

struct pp_driver {
    CUresult (*get_device)(CUdevice *device, int ordinal);
    CUresult (*get_device_name)(char *name, int length, CUdevice device);
    CUresult (*retain_primary)(CUcontext *context, CUdevice device);
    CUresult (*release_primary)(CUdevice device);
    CUresult (*get_primary_state)(CUdevice device, unsigned *flags, int *active);
    CUresult (*get_current)(CUcontext *context);
    CUresult (*set_current)(CUcontext context);
    CUresult (*get_current_device)(CUdevice *device);
    CUresult (*get_stream_context)(CUstream stream, CUcontext *context);
    CUresult (*is_capturing)(CUstream stream, CUstreamCaptureStatus *status);
    CUresult (*exchange_capture_mode)(CUstreamCaptureMode *mode);
    CUresult (*create_event)(CUevent *event, unsigned flags);
    CUresult (*destroy_event)(CUevent event);
    CUresult (*record_event)(CUevent event, CUstream stream);
    CUresult (*await_event)(CUstream stream, CUevent event, unsigned flags);
    CUresult (*get_context_id)(CUcontext context, unsigned long long *id); /* NULL before R525 */
};

/* Valid once pp_cuda_start() has succeeded. */
extern struct pp_driver pp_driver;

/* Starts CUDA without making a context. PARPRIM_ERROR_NO_DEVICE if no driver or GPU is visible. */
parprim_status pp_cuda_start(int *device_count);

/* Fails in a child that was forked after pp_cuda_start(), where no CUDA call is safe. */
parprim_status pp_cuda_check_process(void);

/* `action` completes "cannot ...". */
parprim_status pp_driver_status(CUresult result, const char *action);

#endif
