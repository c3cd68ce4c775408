/* The measured process that is not linked with libparprim.
 *
 *     control cuda          starts the build's CUDA runtime, and does nothing else
 *     control load LIBRARY  loads a library */
#include "tests/runtime/footprint/gpu.h"
#include "tests/runtime/footprint/meter.h"

#include <dlfcn.h>
#include <string.h>

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

static struct figures load(const char *library)
{
    const struct figures before = meter_read();
    if (!dlopen(library, RTLD_NOW))
        meter_fail("dlopen", dlerror());
    return figures_minus(meter_read(), before);
}

static struct figures start_cuda(void)
{
    /* The driver needs it and the probe starts with it, so it must not pad the control. */
    (void)load("libm.so.6");
    const struct figures before = meter_read();
#if HAVE_CUDA
    const cudaError_t error = cudaFree(NULL);
    if (error != cudaSuccess)
        meter_fail("cudaFree", cudaGetErrorString(error));
#endif
    struct figures growth = figures_minus(meter_read(), before);
    growth.of[DEVICE] = gpu_used_kib();
    return growth;
}

int main(int argc, char **argv)
{
    meter_start();
    if (argc == 2 && strcmp(argv[1], "cuda") == 0)
        meter_report(&(struct report){.growth = start_cuda()});
    if (argc == 3 && strcmp(argv[1], "load") == 0)
        meter_report(&(struct report){.growth = load(argv[2])});
    meter_fail("usage", "control cuda | control load LIBRARY");
}
