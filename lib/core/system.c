/* Questions about the build, the driver and the GPUs. */
#include "lib/core/system.h"

#include "lib/core/call.h"
#include "lib/core/check.h"

const char *parprim_build_description(void)
{
    return pp_gpu_system ? pp_gpu_system->build : "CPU only, without CUDA";
}

static parprim_status driver_version(int *version)
{
    PP_REQUIRE(version);
    *version = 0;
    return pp_gpu_system ? pp_gpu_system->driver_version(version) : PARPRIM_OK;
}

parprim_status parprim_driver_version(int *version)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, driver_version(version));
}

static parprim_status gpu_count(int *count)
{
    PP_REQUIRE(count);
    *count = 0;
    if (!pp_gpu_system)
        return pp_fail(PARPRIM_ERROR_NO_DEVICE, "parprim was built without CUDA");
    int seen = 0;
    PP_TRY(pp_gpu_system->gpu_count(&seen));
    *count = seen;
    return PARPRIM_OK;
}

parprim_status parprim_gpu_count(int *count)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, gpu_count(count));
}

static parprim_status gpu_code(int device, parprim_code *code)
{
    PP_REQUIRE(code);
    if (device < 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "device %d is not a CUDA ordinal", device);
    int count = 0;
    PP_TRY(gpu_count(&count));
    if (device >= count)
        return pp_fail(PARPRIM_ERROR_NO_DEVICE, "device %d does not exist; CUDA sees %d", device,
                       count);
    return pp_gpu_system->gpu_code(device, code);
}

parprim_status parprim_gpu_code(int device, parprim_code *code)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, gpu_code(device, code));
}
