/* What the CUDA back end can tell without a context. */
#include "lib/core/system.h"

#include "lib/cuda/driver.h"
#include "lib/cuda/status.h"
#include "lib/cuda/targets.h"

/* A driver too old to start still has a version. Starting it first makes later forks noticed. */
static parprim_status driver_version(int *version)
{
    int count = 0;
    (void)pp_cuda_start(&count);
    PP_TRY(pp_cuda_check_process());
    return pp_cuda_status(cudaDriverGetVersion(version), "ask for the driver's version");
}

static parprim_status gpu_code(int device, parprim_code *code)
{
    const char *const action = "query the GPU";
    const struct pp_targets targets = {PP_CUDA_MACHINE_CODE, PP_CUDA_PTX, CUDART_VERSION};
    int major = 0, minor = 0, driver = 0;
    PP_TRY(pp_cuda_status(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device),
                          action));
    PP_TRY(pp_cuda_status(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device),
                          action));
    PP_TRY(pp_cuda_status(cudaDriverGetVersion(&driver), action));
    *code = pp_code_for(targets, 10 * major + minor, driver);
    return PARPRIM_OK;
}

static parprim_status current_device(int *device)
{
    int count = 0;
    PP_TRY(pp_cuda_start(&count));
    return pp_cuda_status(cudaGetDevice(device), "ask for the current device");
}

#define BUILD(code) "CUDA " PP_CUDA_TOOLKIT ", " code ", PTX for compute_" PP_CUDA_PTX

const struct pp_system pp_cuda_system = {
    .backend = &pp_cuda_backend,
    .build = sizeof PP_CUDA_MACHINE_CODE > 1 ? BUILD("machine code for sm " PP_CUDA_MACHINE_CODE)
                                             : BUILD("no machine code"),
    .driver_version = driver_version,
    .gpu_count = pp_cuda_start,
    .gpu_code = gpu_code,
    .current_device = current_device,
};
