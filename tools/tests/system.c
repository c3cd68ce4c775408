/* The calls of parprim/system.h, and the rule that matches a build's targets to a GPU. */
#include "lib/cuda/targets.h"
#include "tests/support/suite.h"

#include <string.h>

TEST("which GPUs a build's targets serve", ON_HOST)
{
    static const struct {
        struct pp_targets targets;
        int gpu, driver;
        parprim_code expected;
    } rows[] = {
        {{"70 80 90", "90", 11080}, 90, 11080, PARPRIM_CODE_MACHINE},
        {{"70 80 90", "90", 11080}, 89, 11080, PARPRIM_CODE_MACHINE},
        {{"70 80 90", "90", 11080}, 120, 13000, PARPRIM_CODE_JIT},
        {{"70 80 90", "90", 11080}, 61, 11080, PARPRIM_CODE_NONE},
        {{"75 100 120", "120", 13020}, 103, 13000, PARPRIM_CODE_MACHINE},
        {{"75 100 120", "120", 13020}, 110, 13020, PARPRIM_CODE_NONE},
        {{"86", "86", 12040}, 80, 12040, PARPRIM_CODE_NONE},
        {{"80", "80", 12040}, 87, 12040, PARPRIM_CODE_JIT},
        {{"87", "87", 12040}, 89, 12040, PARPRIM_CODE_JIT},
        {{"80 87", "87", 12040}, 87, 12040, PARPRIM_CODE_MACHINE},
        {{"", "90", 13000}, 90, 13000, PARPRIM_CODE_JIT},
        {{"", "90", 13020}, 90, 13000, PARPRIM_CODE_NONE},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        tap_label("targets \"%s\" on sm_%d", rows[i].targets.machine_code, rows[i].gpu);
        CHECK_EQUAL(pp_code_for(rows[i].targets, rows[i].gpu, rows[i].driver), rows[i].expected);
    }
}

TEST("wrong arguments", ON_HOST)
{
    parprim_code code = PARPRIM_CODE_NONE;
    CHECK_EQUAL(parprim_driver_version(NULL), PARPRIM_ERROR_ARGUMENT);
    CHECK_EQUAL(parprim_gpu_count(NULL), PARPRIM_ERROR_ARGUMENT);
    CHECK_EQUAL(parprim_gpu_code(0, NULL), PARPRIM_ERROR_ARGUMENT);
    CHECK_EQUAL(parprim_gpu_code(PARPRIM_DEVICE_HOST, &code), PARPRIM_ERROR_ARGUMENT);
    CHECK(strstr(parprim_last_error(), "parprim_gpu_code: device -1") != NULL);
}

/* The verdict on the code must agree with what the driver then does. */
TEST("the driver, the GPUs and their code", ON_GPU)
{
    int version = 0, count = 0;
    parprim_code code = PARPRIM_CODE_NONE;
    MUST(parprim_driver_version(&version));
    MUST(parprim_gpu_count(&count));
    CHECK(version >= 11000 && count >= 1);
    CHECK_EQUAL(parprim_gpu_code(count, &code), PARPRIM_ERROR_NO_DEVICE);
    MUST(parprim_gpu_code(backend->device, &code));

    parprim_plan *plan = NULL;
    CHECK_EQUAL(parprim_plan_scan(backend->context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, 0),
                code == PARPRIM_CODE_NONE ? PARPRIM_ERROR_DEVICE : PARPRIM_OK);
    MUST(parprim_plan_destroy(plan));
}
