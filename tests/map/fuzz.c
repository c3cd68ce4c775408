/* A target for libFuzzer: plans any text on the CPU, and runs it if it is a formula. Each array is
 * a heap block of just its length, so that AddressSanitizer sees any stray access. */
#include <parprim.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 3, MOST_PARAMETERS = 32, MOST_PITCH = 1000, SHORT_LENGTH = 2, LONG_LENGTH = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void run(parprim_plan *plan, size_t input_length)
{
    static const unsigned char item_bytes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    const parprim_parameter *parameters = NULL;
    size_t count = 0;
    require(parprim_plan_parameters(plan, &parameters, &count) == PARPRIM_OK);
    for (size_t k = 0; k < count; k++)
        if (parameters[k].pitch > MOST_PITCH)
            return;

    parprim_argument arguments[MOST_PARAMETERS];
    void *blocks[MOST_PARAMETERS] = {0};
    for (size_t k = 0; k < count; k++) {
        const size_t length = parameters[k].pitch ? parameters[k].pitch * COUNT : input_length;
        const size_t bytes = length * item_bytes[parameters[k].type];
        blocks[k] = malloc(bytes);
        require(blocks[k] != NULL);
        memset(blocks[k], (int)k - 2, bytes);
        arguments[k] = parameters[k].role == PARPRIM_ROLE_SCALAR
                           ? parprim_integer((int64_t)k)
                           : parprim_typed_array(parameters[k].type, blocks[k], length);
    }
    const parprim_status status = parprim_map(plan, arguments, count, COUNT, NULL);
    require(status == PARPRIM_OK || status == PARPRIM_ERROR_DATA);
    for (size_t k = 0; k < count; k++)
        free(blocks[k]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static parprim_context *context;
    if (!context)
        require(parprim_context_create(&context, PARPRIM_DEVICE_HOST) == PARPRIM_OK);
    char *text = strndup((const char *)data, size);
    require(text != NULL);
    parprim_plan *plan = NULL;
    const parprim_status status = parprim_plan_map(context, &plan, text, COUNT, 0);
    free(text);
    if (status == PARPRIM_OK) {
        run(plan, SHORT_LENGTH);
        run(plan, LONG_LENGTH);
    } else {
        const char *message = parprim_last_error();
        require(status == PARPRIM_ERROR_ARGUMENT);
        require(strstr(message, ", column ") || strstr(message, "text is above the limit"));
    }
    require(parprim_plan_destroy(plan) == PARPRIM_OK);
    return 0;
}
