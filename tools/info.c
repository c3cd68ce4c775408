/* `parprim info`: the build, the driver, each device, and what to do about any that is unusable. */
#include "tools/info.h"

#include "tools/cost.h"
#include "tools/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char rebuild[] = "rebuild parprim with --with-cuda-arch=native, and a CUDA toolkit "
                              "that knows this GPU and is no newer than the driver";
static const char use_host[] = "until that is mended, set PARPRIM_DEVICE=host to use the CPU";

static void print_field(const char *name, const char *text)
{
    printf("%-18s%s\n", name, text);
}

static void print_settings(void)
{
    static const char *const names[] = {
        "PARPRIM_DEVICE",     "PARPRIM_THREADS",      "PARPRIM_SIMD",
        "PARPRIM_TUNING",     "CUDA_VISIBLE_DEVICES", "CUDA_MODULE_LOADING",
        "CUDA_FORCE_PTX_JIT", "CUDA_DISABLE_PTX_JIT", "CUDA_CACHE_DISABLE"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value)
            printf("%-18s%s=%s\n", "Environment:", names[i], value);
    }
}

static const char *cure_for_no_gpu(int driver)
{
    if (strstr(parprim_build_description(), "without CUDA"))
        return "to use a GPU, install a CUDA toolkit and rebuild parprim with --with-cuda";
    if (driver == 0)
        return "to use a GPU, install the NVIDIA driver, or give this container its libcuda.so.1";
    if (getenv("CUDA_VISIBLE_DEVICES"))
        return "to use a GPU, unset CUDA_VISIBLE_DEVICES or name one in it";
    return "to use a GPU, see that nvidia-smi lists one and that this user may open /dev/nvidia*";
}

/* Starts CUDA and counts the GPUs. False if it is installed but broken. */
static bool report_driver(int *gpus)
{
    int driver = 0;
    const struct cost start = cost_now();
    const bool known = parprim_driver_version(&driver) == PARPRIM_OK;
    const parprim_status status = parprim_gpu_count(gpus);
    const struct cost cost = cost_since(start);

    if (driver > 0)
        printf("\n%-18ssupports CUDA %d.%d\n", "Driver:", driver / 1000, driver % 1000 / 10);
    else
        printf("\n%-18s%s\n", "Driver:", known ? "none in use" : "of unknown version");
    printf("%-18s%d\n", "  GPUs:", *gpus);
    if (status == PARPRIM_OK) {
        cost_print("Start:", cost);
        return true;
    }
    const bool absent = status == PARPRIM_ERROR_NO_DEVICE;
    print_field(absent ? "  Why:" : "  Unusable:", parprim_last_error());
    print_field("  What to do:", absent ? cure_for_no_gpu(driver) : use_host);
    return absent;
}

static void report_code(int device)
{
    static const char *const meanings[] = {
        [PARPRIM_CODE_NONE] = "neither machine code nor PTX that this GPU and driver can take",
        [PARPRIM_CODE_JIT] = "no machine code: the driver must compile PTX (JIT) at first use",
        [PARPRIM_CODE_MACHINE] = "machine code matches; no JIT"};
    parprim_code code = PARPRIM_CODE_NONE;
    if (parprim_gpu_code(device, &code) != PARPRIM_OK) {
        print_field("  Code:", parprim_last_error());
        return;
    }
    print_field("  Code:", meanings[code]);
    if (code != PARPRIM_CODE_MACHINE)
        print_field("  What to do:", rebuild);
}

static const char *description_of(const parprim_context *context)
{
    const char *text = "no context";
    if (context)
        parprim_context_describe(context, &text);
    return text;
}

static bool report_device(int device)
{
    parprim_context *context = NULL;
    const struct cost start = cost_now();
    const bool created = parprim_context_create(&context, device) == PARPRIM_OK;
    const struct cost cost = cost_since(start);

    char name[32] = "Host:";
    if (device != PARPRIM_DEVICE_HOST)
        (void)snprintf(name, sizeof name, "Device %d:", device);
    printf("\n%-18s%s\n", name, description_of(context));
    if (!created)
        print_field("  Unusable:", parprim_last_error());
    if (device != PARPRIM_DEVICE_HOST)
        report_code(device);

    const char *failure = NULL;
    if (created) {
        cost_print("Context:", cost);
        failure = try_primitives(context);
    }
    if (failure)
        print_field("  Unusable:", failure);
    parprim_context_destroy(context);
    const bool works = created && !failure;
    if (!works && device != PARPRIM_DEVICE_HOST)
        print_field("  What to do:", use_host);
    return works;
}

/* build-aux/matrix/run reads this line. */
static bool report_default(void)
{
    parprim_context *context = NULL;
    const bool created = parprim_context_create(&context, PARPRIM_DEVICE_AUTO) == PARPRIM_OK;
    printf("\n%-18s%s\n",
           "Default device:", created ? description_of(context) : parprim_last_error());
    parprim_context_destroy(context);
    return created;
}

bool print_info(void)
{
    print_field("Build:", parprim_build_description());
    print_settings();
    bool works = report_device(PARPRIM_DEVICE_HOST);
    int gpus = 0;
    works &= report_driver(&gpus);
    for (int device = 0; device < gpus; device++)
        works &= report_device(device);
    return report_default() && works;
}
