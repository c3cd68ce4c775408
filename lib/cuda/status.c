/* CUDA's errors as parprim's. */
#include "lib/cuda/status.h"

static const char *cure_for(cudaError_t error)
{
    switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilationDisabled:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorInvalidPtx:
        return "; this build has no machine code for the GPU: rebuild parprim with "
               "--with-cuda-arch=native";
    case cudaErrorUnsupportedPtxVersion:
        return "; the driver is too old to compile this build's PTX: update it, or rebuild parprim "
               "with --with-cuda-arch=native";
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
        return "; update the NVIDIA driver, or rebuild parprim with an older CUDA toolkit";
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return "; the driver's library and kernel module differ: reboot, or reinstall the driver";
    case cudaErrorSystemNotReady:
        return "; start the driver's services, such as nvidia-fabricmanager";
    case cudaErrorUnknown:
        return "; check nvidia-smi, and that the nvidia-uvm kernel module is loaded";
    case cudaErrorInitializationError:
        return "; a child forked after CUDA started cannot use a GPU: fork earlier, or exec";
    case cudaErrorDevicesUnavailable:
        return "; another process holds the GPU, or its compute mode forbids use: see nvidia-smi";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
        return "; create, destroy and wait outside stream capture";
    default:
        return "";
    }
}

parprim_status pp_cuda_failure(cudaError_t error, const char *action)
{
    return pp_fail(error == cudaErrorMemoryAllocation ? PARPRIM_ERROR_MEMORY : PARPRIM_ERROR_DEVICE,
                   "cannot %s: %s (%s)%s", action, cudaGetErrorString(error),
                   cudaGetErrorName(error), cure_for(error));
}
