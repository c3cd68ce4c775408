/* The stand-in's libcuda: devices and contexts, found through dlopen() and dlsym(). */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/stand_in.h"
#include "tests/runtime/faults/wrap.h"

#include <link.h>
#include <stdio.h>
#include <string.h>

struct stand_in stand_in = {.driver_version = CUDA_VERSION,
                            .device_count = STAND_IN_DEVICES,
                            .major = 9,
                            .devices = {{.ordinal = 0}, {.ordinal = 1}}};

static CUcontext selected;

/* The primary context of the device on which the application has selected a context of its own. */
static CUcontext displaced_primary(void)
{
    CUcontext primary = selected ? &stand_in.devices[selected->ordinal] : NULL;
    return primary != selected ? primary : NULL;
}

void stand_in_queue_on_default(const char *function)
{
    CUcontext device = stand_in.current;
    REQUIRE(device != NULL);
    if (device == displaced_primary() && device->awaited != selected->queued)
        tap_fail("%s overtook the application's default stream", function);
    device->default_stream_busy = true;
    device->queued++;
}

static void check_call(void)
{
    if (stand_in.capture_mode != CU_STREAM_CAPTURE_MODE_GLOBAL)
        tap_fail("%s changed the thread's capture mode", attempted_call());
    if (displaced_primary() && !fault_struck_in_call() &&
        selected->awaited != displaced_primary()->queued)
        tap_fail("the application's default stream may overtake %s", attempted_call());
    if (stand_in.current != selected)
        tap_fail("%s changed the current context", attempted_call());
    for (int i = 0; i < STAND_IN_DEVICES; i++)
        if (stand_in.stream && stand_in.devices[i].default_stream_busy)
            tap_fail("%s left work on the default stream", attempted_call());
}

void stand_in_select(CUcontext context)
{
    stand_in.current = selected = context;
    if (displaced_primary())
        selected->awaited = displaced_primary()->queued;
    after_attempt = check_call;
}

CUcontext stand_in_retain(int ordinal)
{
    static unsigned long long last_id;
    CUcontext primary = &stand_in.devices[ordinal];
    if (!primary->id) {
        primary->id = ++last_id;
        primary->activations++;
    }
    primary->references++;
    return primary;
}

void stand_in_reset(int ordinal)
{
    CUcontext primary = &stand_in.devices[ordinal];
    stand_in_wipe(primary);
    primary->id = 0;
    primary->default_stream_busy = primary->other_stream_busy = false;
}

static CUresult outcome(const char *function, parprim_status if_struck)
{
    stand_in.calls++;
    if (stand_in.driver_unloaded)
        return CUDA_ERROR_DEINITIALIZED;
    return fault_strikes(function, if_struck) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

#define MAY_FAIL()                                                                                 \
    do {                                                                                           \
        const CUresult result = outcome(__func__, PARPRIM_ERROR_DEVICE);                           \
        if (result != CUDA_SUCCESS)                                                                \
            return result;                                                                         \
    } while (0)

static CUresult get_device(CUdevice *device, int ordinal)
{
    MAY_FAIL();
    REQUIRE(ordinal >= 0 && ordinal < stand_in.device_count);
    *device = ordinal;
    return CUDA_SUCCESS;
}

static CUresult get_name(char *name, int length, CUdevice device)
{
    MAY_FAIL();
    (void)snprintf(name, (size_t)length, "stand-in %d", device);
    return CUDA_SUCCESS;
}

static CUresult retain_primary(CUcontext *context, CUdevice device)
{
    MAY_FAIL();
    *context = stand_in_retain(device);
    held[PRIMARY_CONTEXTS]++;
    return CUDA_SUCCESS;
}

/* Calls that undo something take effect even as they fail, since no caller could do better. */
static CUresult release_primary(CUdevice device)
{
    CHECK(stand_in.devices[device].references > 0);
    held[PRIMARY_CONTEXTS]--;
    if (--stand_in.devices[device].references == 0)
        stand_in_reset(device);
    return outcome(__func__, PARPRIM_OK);
}

static CUresult get_primary_state(CUdevice device, unsigned *flags, int *active)
{
    MAY_FAIL();
    *flags = 0;
    *active = stand_in.devices[device].id != 0;
    return CUDA_SUCCESS;
}

static CUresult get_id(CUcontext context, unsigned long long *id)
{
    MAY_FAIL();
    *id = context->id;
    return *id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static CUresult get_current(CUcontext *context)
{
    MAY_FAIL();
    *context = stand_in.current;
    return CUDA_SUCCESS;
}

static CUresult set_current(CUcontext context)
{
    if (context != selected)
        MAY_FAIL();
    stand_in.current = context;
    return context == selected && !displaced_primary() ? outcome(__func__, PARPRIM_OK)
                                                       : CUDA_SUCCESS;
}

static CUresult get_current_device(CUdevice *device)
{
    stand_in.calls++;
    *device = stand_in.current->ordinal;
    return CUDA_SUCCESS;
}

static CUresult get_stream_context(CUstream stream, CUcontext *context)
{
    MAY_FAIL();
    *context = stream == stand_in.own_stream ? selected : stand_in.current;
    return CUDA_SUCCESS;
}

static CUresult is_capturing(CUstream stream, CUstreamCaptureStatus *status)
{
    MAY_FAIL();
    CHECK(!stream);
    *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode previous = stand_in.capture_mode;
    stand_in.calls++;
    stand_in.capture_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

/* The driver's events only ever mark a default stream, and one at a time. */
static struct CUevent_st {
    CUcontext owner;
    unsigned long queued;
} mark;

static CUresult create_event(CUevent *event, unsigned flags)
{
    (void)flags;
    MAY_FAIL();
    CHECK(!mark.owner);
    mark = (struct CUevent_st){stand_in.current, 0};
    *event = &mark;
    return CUDA_SUCCESS;
}

static CUresult destroy_event(CUevent event)
{
    event->owner = NULL;
    return outcome(__func__, PARPRIM_OK);
}

static CUresult record_event(CUevent event, CUstream stream)
{
    MAY_FAIL();
    CHECK(!stream && event->owner == stand_in.current);
    event->queued = event->owner->queued;
    return CUDA_SUCCESS;
}

static CUresult await_event(CUstream stream, CUevent event, unsigned flags)
{
    (void)flags;
    MAY_FAIL();
    CHECK(!stream && event->owner != stand_in.current);
    stand_in.current->awaited = event->queued;
    return CUDA_SUCCESS;
}

static CUresult get_attributes(unsigned count, CUpointer_attribute *attributes, void **values,
                               CUdeviceptr pointer)
{
    const bool on_device = stand_in_is_device_memory((const void *)pointer);
    for (unsigned i = 0; i < count; i++)
        *(unsigned *)values[i] = on_device && attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE
                                     ? CU_MEMORYTYPE_DEVICE
                                     : 0;
    return CUDA_SUCCESS;
}

typedef int library_visitor(struct dl_phdr_info *, size_t, void *);

WRAP(int, dl_iterate_phdr, library_visitor *visit, void *argument)
{
    struct dl_phdr_info driver = {.dlpi_name = "/usr/lib/libcuda.so.1", .dlpi_adds = 1000};
    return stand_in.driver_is_listed ? visit(&driver, sizeof driver, argument)
                                     : __real_dl_iterate_phdr(visit, argument);
}

WRAP(void *, dlopen, const char *name, int flags)
{
    if (!name || strcmp(name, "libcuda.so.1") != 0)
        return __real_dlopen(name, flags);
    stand_in.calls++;
    return !stand_in.driver_version || fault_strikes("dlopen", PARPRIM_ERROR_DEVICE) ? NULL
                                                                                     : &stand_in;
}

WRAP(void *, dlsym, void *library, const char *name)
{
    static const struct {
        const char *name;
        void *address;
        parprim_status if_missing;
    } symbols[] = {
        {"cuCtxGetCurrent", (void *)get_current, PARPRIM_ERROR_DEVICE},
        {"cuCtxGetDevice", (void *)get_current_device, PARPRIM_ERROR_DEVICE},
        {"cuCtxGetId", (void *)get_id, PARPRIM_OK},
        {"cuCtxSetCurrent", (void *)set_current, PARPRIM_ERROR_DEVICE},
        {"cuDeviceGet", (void *)get_device, PARPRIM_ERROR_DEVICE},
        {"cuDeviceGetName", (void *)get_name, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxGetState", (void *)get_primary_state, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxRelease_v2", (void *)release_primary, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxRetain", (void *)retain_primary, PARPRIM_ERROR_DEVICE},
        {"cuEventCreate", (void *)create_event, PARPRIM_ERROR_DEVICE},
        {"cuEventDestroy_v2", (void *)destroy_event, PARPRIM_ERROR_DEVICE},
        {"cuEventRecord", (void *)record_event, PARPRIM_ERROR_DEVICE},
        {"cuPointerGetAttributes", (void *)get_attributes, PARPRIM_ERROR_DEVICE},
        {"cuStreamGetCtx", (void *)get_stream_context, PARPRIM_ERROR_DEVICE},
        {"cuStreamIsCapturing", (void *)is_capturing, PARPRIM_ERROR_DEVICE},
        {"cuStreamWaitEvent", (void *)await_event, PARPRIM_ERROR_DEVICE},
        {"cuThreadExchangeStreamCaptureMode", (void *)exchange_capture_mode, PARPRIM_ERROR_DEVICE},
    };
    if (library != &stand_in)
        return __real_dlsym(library, name);
    if (stand_in.missing_symbol && strcmp(name, stand_in.missing_symbol) == 0)
        return NULL;
    for (size_t i = 0; i < LENGTH(symbols); i++)
        if (strcmp(name, symbols[i].name) == 0)
            return fault_strikes(symbols[i].name, symbols[i].if_missing) ? NULL
                                                                         : symbols[i].address;
    tap_fail("the stand-in lacks %s", name);
    return NULL;
}
