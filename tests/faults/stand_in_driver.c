/* The stand-in's libcuda: devices and contexts, found through dlopen() and dlsym(). */
#include "tests/faults/attempt.h"
#include "tests/faults/stand_in.h"
#include "tests/faults/wrap.h"

#include <stdio.h>
#include <string.h>

struct stand_in stand_in = {.driver_version = CUDA_VERSION,
                            .device_count = STAND_IN_DEVICES,
                            .major = 9,
                            .devices = {{.ordinal = 0}, {.ordinal = 1}}};

static CUcontext selected;

static void check_call(void)
{
    if (stand_in.current != selected)
        tap_fail("%s changed the current context", attempted_call());
    for (int i = 0; i < STAND_IN_DEVICES; i++)
        if (stand_in.stream && stand_in.devices[i].default_stream_busy)
            tap_fail("%s left work on the default stream", attempted_call());
}

void stand_in_select(CUcontext context)
{
    stand_in.current = selected = context;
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
    return context == selected ? outcome(__func__, PARPRIM_OK) : CUDA_SUCCESS;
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
        {"cuCtxGetId", (void *)get_id, PARPRIM_OK},
        {"cuCtxSetCurrent", (void *)set_current, PARPRIM_ERROR_DEVICE},
        {"cuDeviceGet", (void *)get_device, PARPRIM_ERROR_DEVICE},
        {"cuDeviceGetName", (void *)get_name, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxGetState", (void *)get_primary_state, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxRelease_v2", (void *)release_primary, PARPRIM_ERROR_DEVICE},
        {"cuDevicePrimaryCtxRetain", (void *)retain_primary, PARPRIM_ERROR_DEVICE},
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
