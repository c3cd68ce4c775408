/* Running sums of eight numbers, on the GPU if there is one and on the CPU if not.
 *
 *     cc 01-scan.c $(pkg-config --cflags --libs parprim) */
#include <parprim.h>
#include <stdio.h>
#include <stdlib.h>

static void check(parprim_status status)
{
    if (status != PARPRIM_OK) {
        fprintf(stderr, "scan: %s\n", parprim_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    enum { COUNT = 8 };
    int32_t numbers[COUNT] = {3, 1, 4, 1, 5, 9, 2, 6};
    parprim_context *context;
    parprim_plan *plan;
    void *data;

    /* Plan once, then scan as often as you like. The last argument, NULL, is the default stream. */
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    check(parprim_plan_scan(context, &plan, PARPRIM_I32, PARPRIM_SUM, COUNT, 0));
    check(parprim_alloc(context, &data, sizeof numbers, PARPRIM_MEMORY_DEVICE));
    check(parprim_copy(context, data, numbers, sizeof numbers, NULL));
    check(parprim_scan(plan, data, data, COUNT, NULL));
    check(parprim_copy(context, numbers, data, sizeof numbers, NULL));
    check(parprim_synchronize(context, NULL));
    check(parprim_free(context, data));
    check(parprim_plan_destroy(plan));
    check(parprim_context_destroy(context));

    for (int i = 0; i < COUNT; i++)
        printf("%d%c", numbers[i], i + 1 < COUNT ? ' ' : '\n');
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("scan: standard output");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
