/* Machines that the tests do not have, for a copy of the tool linked with --wrap. The CPU plays
 * each GPU. PRETEND has a letter for each: m, j or n for its kind of code, or b if it is busy.
 * It is empty for a driver that sees no GPU, and "!" for one that cannot start. */
#include <parprim.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(parprim_build_description);
WRAP(parprim_context_create);
WRAP(parprim_driver_version);
WRAP(parprim_gpu_code);
WRAP(parprim_gpu_count);
WRAP(parprim_last_error);
WRAP(parprim_plan_scan);

static const char *failure;
static bool lacks_code;

static const char *machine(void)
{
    const char *setting = getenv("PRETEND");
    return setting ? setting : "";
}

static parprim_status fail(parprim_status status, const char *message)
{
    failure = message;
    return status;
}

const char *__wrap_parprim_last_error(void)
{
    return failure ? failure : __real_parprim_last_error();
}

const char *__wrap_parprim_build_description(void)
{
    return "CUDA 12.0";
}

parprim_status __wrap_parprim_driver_version(int *version)
{
    *version = 12040;
    return PARPRIM_OK;
}

parprim_status __wrap_parprim_gpu_count(int *count)
{
    *count = (int)strcspn(machine(), "!");
    if (*machine() == '!')
        return fail(PARPRIM_ERROR_DEVICE, "the driver is broken");
    return *count ? PARPRIM_OK : fail(PARPRIM_ERROR_NO_DEVICE, "no GPU is visible");
}

parprim_status __wrap_parprim_gpu_code(int device, parprim_code *code)
{
    const char kind = machine()[device];
    *code = kind == 'n' ? PARPRIM_CODE_NONE : kind == 'j' ? PARPRIM_CODE_JIT : PARPRIM_CODE_MACHINE;
    return PARPRIM_OK;
}

parprim_status __wrap_parprim_context_create(parprim_context **context, int device)
{
    *context = NULL;
    lacks_code = device >= 0 && machine()[device] == 'n';
    if (device >= 0 && machine()[device] == 'b')
        return fail(PARPRIM_ERROR_DEVICE, "the GPU is busy");
    return __real_parprim_context_create(context, PARPRIM_DEVICE_HOST);
}

parprim_status __wrap_parprim_plan_scan(parprim_context *context, parprim_plan **plan,
                                        parprim_type type, parprim_op op, size_t max_count,
                                        unsigned flags)
{
    if (lacks_code)
        return fail(PARPRIM_ERROR_DEVICE, "no kernel image");
    return __real_parprim_plan_scan(context, plan, type, op, max_count, flags);
}
