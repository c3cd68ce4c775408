/* Contexts: the choice of device and instruction set, and handles that go in any order. */
#include "tests/support/allocator.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/workload.h"

#include <limits.h>
#include <stdlib.h>

/* Returns the device that a context gets when it asks for `device`. */
static int chosen_device(int device, const char *in_description)
{
    parprim_context *context = NULL;
    const char *text = NULL;
    int chosen = INT_MIN;
    MUST(parprim_context_create(&context, device));
    MUST(parprim_context_device(context, &chosen));
    MUST(parprim_context_describe(context, &text));
    if (!*text || strchr(text, '\n') || !strstr(text, in_description))
        tap_fail("the description \"%s\" should be one line with \"%s\"", text, in_description);
    MUST(parprim_context_destroy(context));
    return chosen;
}

TEST("an explicit device", ON_BOTH)
{
    parprim_context *context = backend->context;
    CHECK(chosen_device(backend->device, "") == backend->device);
    REFUSED(parprim_context_create(NULL, backend->device), "context");
    REFUSED(parprim_context_create(&context, -3), "device");
    CHECK(context == NULL);
}

TEST("an ordinal that is not there", ON_GPU | NOT_QUICK)
{
    parprim_context *context = backend->context;
    FAILS(parprim_context_create(&context, INT_MAX), PARPRIM_ERROR_NO_DEVICE, NULL);
    CHECK(context == NULL);
}

TEST("AUTO takes a visible GPU", ON_GPU)
{
    unsetenv("PARPRIM_DEVICE");
    CHECK(chosen_device(PARPRIM_DEVICE_AUTO, "") == backend->device);
}

/* CUDA reads its variable once, so this runs in a child. */
static void run_without_gpu(void)
{
    parprim_context *context = NULL;
    unsetenv("PARPRIM_DEVICE");
    CHECK(chosen_device(PARPRIM_DEVICE_AUTO, "(") == PARPRIM_DEVICE_HOST);
    FAILS(parprim_context_create(&context, 0), PARPRIM_ERROR_NO_DEVICE, NULL);
    setenv("PARPRIM_DEVICE", "0", 1);
    FAILS(parprim_context_create(&context, PARPRIM_DEVICE_AUTO), PARPRIM_ERROR_NO_DEVICE, NULL);
}

TEST("AUTO takes the host when no GPU is visible", ON_HOST)
{
    child_finish(child_start("no visible GPU", "CUDA_VISIBLE_DEVICES="), NULL, 0);
}

TEST("PARPRIM_DEVICE overrides AUTO only", ON_BOTH)
{
    static const char *const malformed[] = {"gpu", "-1", "0x", " 0", "99999999999"};
    parprim_context *context = NULL;
    setenv("PARPRIM_DEVICE", backend->is_gpu ? "0" : "host", 1);
    CHECK(chosen_device(PARPRIM_DEVICE_AUTO, "PARPRIM_DEVICE") == backend->device);
    setenv("PARPRIM_DEVICE", backend->is_gpu ? "host" : "0", 1);
    CHECK(chosen_device(backend->device, "") == backend->device);
    for (size_t i = 0; i < LENGTH(malformed); i++) {
        tap_label("PARPRIM_DEVICE=\"%s\"", malformed[i]);
        setenv("PARPRIM_DEVICE", malformed[i], 1);
        REFUSED(parprim_context_create(&context, PARPRIM_DEVICE_AUTO), "PARPRIM_DEVICE");
        CHECK(chosen_device(backend->device, "") == backend->device);
    }
    unsetenv("PARPRIM_DEVICE");
}

static const char *best_simd(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512f") ? "avx512" : "avx2";
#endif
    return "portable";
}

TEST("PARPRIM_SIMD caps the instruction set", ON_HOST)
{
    const char *const choices[][2] = {
        {"", best_simd()}, {"avx512", best_simd()}, {"portable", "portable"}};
    parprim_context *context = NULL;
    for (size_t i = 0; i < LENGTH(choices); i++) {
        parprim_plan *sum = NULL;
        const char *text = NULL;
        tap_label("PARPRIM_SIMD=%s", choices[i][0]);
        MUST(create_with_simd(&context, choices[i][0]));
        MUST(parprim_plan_scan(context, &sum, PARPRIM_F32, PARPRIM_SUM, 1000, 0));
        MUST(parprim_plan_describe(sum, &text));
        CHECK(uses_simd(context, choices[i][1]));
        CHECK(strstr(text, choices[i][1]) != NULL);
        MUST(parprim_plan_destroy(sum));
        MUST(parprim_context_destroy(context));
    }
    CHECK_EQUAL(create_with_simd(&context, "avx"), PARPRIM_ERROR_ARGUMENT);
    CHECK(context == NULL);
}

enum handle { CONTEXT, PLAN, TABLE, EVENT, HANDLE_COUNT };

struct handles {
    parprim_context *context;
    struct job plan, table;
    parprim_event *event;
};

static void use_survivors(struct handles *handles, void *stream, uint64_t seed)
{
    if (handles->plan.plan)
        job_verify(&handles->plan, seed);
    if (handles->table.table)
        job_verify(&handles->table, seed);
    if (handles->event) {
        MUST(parprim_event_record(handles->event, stream));
        MUST(parprim_event_synchronize(handles->event));
    }
}

static void destroy(struct handles *handles, enum handle handle)
{
    if (handle == CONTEXT) {
        MUST(parprim_context_destroy(handles->context));
    } else if (handle == EVENT) {
        MUST(parprim_event_destroy(handles->event));
        handles->event = NULL;
    } else {
        job_unplan(handle == PLAN ? &handles->plan : &handles->table);
    }
}

TEST("handles go in any order, and leftovers with the last", ON_BOTH)
{
    enum { ORDERS = 4 * 3 * 2 };
    struct handles handles = {.plan = job_create(backend, workload_named("integer scan"), 20000),
                              .table = job_create(backend, workload_named("table entries"), 500)};
    for (size_t order = 0; order < ORDERS; order += scaled(1, 5)) {
        struct ledger ledger;
        void *leftover = NULL;
        void *stream = NULL;
        handles.context = ledger_open(&ledger, backend);
        job_plan(&handles.plan, handles.context);
        job_plan(&handles.table, handles.context);
        MUST(parprim_event_create(handles.context, &handles.event));
        MUST(parprim_stream_create(handles.context, &stream));
        MUST(parprim_alloc(handles.context, &leftover, 1000, (parprim_memory)(order % 3)));

        enum handle left[] = {CONTEXT, PLAN, TABLE, EVENT};
        for (size_t count = HANDLE_COUNT, digits = order; count > 0; digits /= count--) {
            CHECK(ledger_holds(&ledger, leftover));
            destroy(&handles, left[digits % count]);
            left[digits % count] = left[count - 1];
            use_survivors(&handles, stream, order);
        }
        CHECK_EQUAL(ledger.live_blocks, 0);
    }
}

TEST("destroying with work in flight", ON_BOTH)
{
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(backend, workload_at(i), scaled(400000, 20000));
        parprim_context *context = NULL;
        MUST(parprim_context_create(&context, backend->device));
        job_plan(&job, context);
        job_load(&job, i);
        job_run(&job, backend->stream);
        MUST(parprim_context_destroy(context));
        job_unplan(&job);
        job_check(&job);
    }
}

TEST("another library sets the last error", ON_HOST)
{
    char *text = memset(case_alloc(4 * KIB + 1), 'x', 4 * KIB);
    parprim_set_last_error(text);
    const size_t kept = strlen(parprim_last_error());
    CHECK(kept > 100 && kept < 4 * KIB && strncmp(parprim_last_error(), text, kept) == 0);
    parprim_set_last_error("call: cause");
    parprim_set_last_error(parprim_last_error() + strlen("call: "));
    CHECK(strcmp(parprim_last_error(), "cause") == 0);
    parprim_set_last_error(NULL);
    CHECK(*parprim_last_error() == '\0');
}

int main(int argc, char **argv)
{
    if (!child_role(argc, argv))
        return run_suite(argc, argv);
    run_without_gpu();
    return child_report(NULL, 0);
}
