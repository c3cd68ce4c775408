/* Questions to the driver. A second CUDA runtime in the process would add to what is measured. */
#include "tests/runtime/footprint/gpu.h"

#if HAVE_CUDA

#include <cuda.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

static struct {
    __typeof__(cuDriverGetVersion) *get_version;
    __typeof__(cuDeviceGet) *get_device;
    __typeof__(cuDeviceGetAttribute) *get_attribute;
    __typeof__(cuDevicePrimaryCtxRetain) *retain_primary;
    __typeof__(cuDevicePrimaryCtxRelease) *release_primary;
    __typeof__(cuCtxPushCurrent) *push;
    __typeof__(cuCtxPopCurrent) *pop;
    __typeof__(cuMemGetInfo) *get_memory;
} driver;

static CUdevice device;

static bool look_up(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool find_driver(void)
{
    static bool found;
    if (found)
        return true;
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    found = library && look_up(library, "cuDriverGetVersion", &driver.get_version) &&
            look_up(library, "cuDeviceGet", &driver.get_device) &&
            look_up(library, "cuDeviceGetAttribute", &driver.get_attribute) &&
            look_up(library, "cuDevicePrimaryCtxRetain", &driver.retain_primary) &&
            look_up(library, "cuDevicePrimaryCtxRelease_v2", &driver.release_primary) &&
            look_up(library, "cuCtxPushCurrent_v2", &driver.push) &&
            look_up(library, "cuCtxPopCurrent_v2", &driver.pop) &&
            look_up(library, "cuMemGetInfo_v2", &driver.get_memory) &&
            driver.get_device(&device, 0) == CUDA_SUCCESS;
    return found;
}

long gpu_used_kib(void)
{
    CUcontext context = NULL;
    if (!find_driver() || driver.retain_primary(&context, device) != CUDA_SUCCESS)
        return -1;
    long used = -1;
    if (driver.push(context) == CUDA_SUCCESS) {
        size_t available = 0, total = 0;
        if (driver.get_memory(&available, &total) == CUDA_SUCCESS)
            used = (long)((total - available) / 1024);
        driver.pop(&context);
    }
    driver.release_primary(device);
    return used;
}

static bool get_attribute(int *value, CUdevice_attribute which)
{
    return find_driver() && driver.get_attribute(value, which, device) == CUDA_SUCCESS;
}

int gpu_architecture(void)
{
    int major = 0, minor = 0;
    if (!get_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) ||
        !get_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))
        return -1;
    return 10 * major + minor;
}

int gpu_driver_version(void)
{
    int version = 0;
    return find_driver() && driver.get_version(&version) == CUDA_SUCCESS ? version : -1;
}

#else

long gpu_used_kib(void)
{
    return -1;
}

int gpu_architecture(void)
{
    return -1;
}

int gpu_driver_version(void)
{
    return -1;
}

#endif
