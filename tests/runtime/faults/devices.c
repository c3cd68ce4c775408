/* Machines and events that a test cannot arrange with a real GPU, against the stand-in. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/script.h"
#include "tests/runtime/faults/stand_in.h"
#include "tests/runtime/lifecycle/handles.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/refusal.h"

enum { COUNT = 20000 };

static const struct backend gpus[STAND_IN_DEVICES] = {{.device = 0, .is_gpu = true},
                                                      {.device = 1, .is_gpu = true}};

static void expect_auto(int expected, const char *in_description)
{
    parprim_context *context = NULL;
    const char *text = NULL;
    int device = 0;
    ATTEMPT(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    MUST(parprim_context_device(context, &device));
    MUST(parprim_context_describe(context, &text));
    CHECK(device == expected && strstr(text, in_description));
    ATTEMPT(parprim_context_destroy(context));
}

static struct handles start_work(const struct backend *gpu)
{
    const struct handles handles = handles_create(gpu, COUNT);
    stand_in.stream = handles.backend.stream;
    handles_run(&handles);
    return handles;
}

TEST("stand-in: loading and host contexts make no CUDA call", ON_HOST)
{
    const struct backend host = with_new_context(backend);
    verify_workloads(&host, 1000, 1);
    attempt_other_calls(host.context, host.stream);
    MUST(parprim_context_destroy(host.context));
    CHECK_EQUAL(stand_in.calls, 0);
}

static void work_beside(CUcontext current)
{
    stand_in_select(current);
    struct handles handles = start_work(&gpus[1]);
    attempt_other_calls(handles.backend.context, handles.backend.stream);
    handles_destroy(&handles);
    CHECK(stand_in.current == current);
    CHECK_EQUAL(held[PRIMARY_CONTEXTS], 0);
    CHECK_EQUAL(held[DEVICE_OBJECTS], 0);
}

TEST("stand-in: any current context is kept", ON_HOST)
{
    static struct CUctx_st foreign = {.ordinal = 1, .id = 1000};
    work_beside(NULL);
    work_beside(&foreign);
    work_beside(stand_in_retain(1));
    expect_auto(1, "stand-in 1");
    CHECK_EQUAL(stand_in.devices[0].activations, 0);
    work_beside(stand_in_retain(0));
    expect_auto(0, "stand-in 0");
}

TEST("stand-in: two devices stay apart", ON_HOST)
{
    parprim_context *context = NULL;
    stand_in_select(NULL);
    struct handles first = start_work(&gpus[0]);
    struct handles second = start_work(&gpus[1]);
    void *stream = second.backend.stream;
    REFUSED(
        parprim_scan(second.jobs[0].plan, second.jobs[0].in.data, first.jobs[0].in.data, 1, stream),
        "in");
    ATTEMPT(parprim_stream_wait(second.backend.context, stream, first.event));
    FAILS(parprim_context_create(&context, STAND_IN_DEVICES), PARPRIM_ERROR_NO_DEVICE, "exist");
    stand_in_reset(0);
    handles_destroy(&first);
    handles_run(&second);
    handles_destroy(&second);
}

/* The new objects get the lost ones' addresses, so a late release would take one of them. */
TEST("stand-in: a device reset", ON_HOST)
{
    stand_in_select(stand_in_retain(0));
    struct handles lost = start_work(&gpus[0]);
    stand_in_reset(0);
    handles_expect_lost(&lost, "reset");
    struct handles fresh = start_work(&gpus[0]);
    const long objects = held[DEVICE_OBJECTS];
    handles_expect_lost(&lost, "reset");
    FAILS(parprim_stream_wait(fresh.backend.context, fresh.backend.stream, lost.event),
          PARPRIM_ERROR_DEVICE, "reset");
    handles_destroy(&lost);
    CHECK_EQUAL(held[DEVICE_OBJECTS], objects);
    handles_run(&fresh);
    handles_destroy(&fresh);
    CHECK_EQUAL(held[HOST_BLOCKS] + held[PRIMARY_CONTEXTS] + held[DEVICE_OBJECTS], 0);
}

TEST("stand-in: a device reset under an old driver", ON_HOST)
{
    stand_in.missing_symbol = "cuCtxGetId";
    stand_in_select(NULL);
    struct handles lost = start_work(&gpus[0]);
    stand_in_reset(0);
    handles_expect_lost(&lost, "reset");
    handles_destroy(&lost);
    work_beside(NULL);
}

TEST("stand-in: CUDA unloads first", ON_HOST)
{
    stand_in_select(NULL);
    struct handles first = start_work(&gpus[0]);
    struct handles second = start_work(&gpus[0]);
    stand_in.runtime_unloaded = true;
    handles_expect_lost(&first, NULL);
    handles_destroy(&first);
    stand_in.driver_unloaded = true;
    handles_expect_lost(&second, "shut down");
    handles_destroy(&second);
    CHECK_EQUAL(held[HOST_BLOCKS], 0);
}

static void expect_unusable(const char *cure)
{
    parprim_context *context = NULL;
    FAILS(parprim_context_create(&context, 0), PARPRIM_ERROR_DEVICE, cure);
    FAILS(parprim_context_create(&context, PARPRIM_DEVICE_AUTO), PARPRIM_ERROR_DEVICE, cure);
}

static void lose_gpu(void *handles)
{
    const unsigned long calls = stand_in.calls;
    stand_in.while_starting = NULL;
    expect_unusable("forked");
    if (handles) {
        handles_expect_lost(handles, "forked");
        handles_destroy(handles);
    }
    CHECK_EQUAL(stand_in.calls, calls);
}

static void fork_now(void)
{
    in_child(lose_gpu, NULL);
}

TEST("stand-in: forks during and after CUDA's start", ON_HOST)
{
    stand_in_select(NULL);
    stand_in.while_starting = fork_now;
    struct handles handles = start_work(&gpus[0]);
    in_child(lose_gpu, &handles);
    handles_run(&handles);
    handles_destroy(&handles);
}

static void expect_no_gpu(void *reason)
{
    parprim_context *context = NULL;
    FAILS(parprim_context_create(&context, 0), PARPRIM_ERROR_NO_DEVICE, reason);
    expect_auto(PARPRIM_DEVICE_HOST, reason);
}

TEST("stand-in: no driver, or no device", ON_HOST)
{
    stand_in.device_count = 0;
    expect_no_gpu("no CUDA device");
    stand_in.start_error = cudaErrorStubLibrary;
    expect_no_gpu("no NVIDIA driver");
    stand_in.driver_version = 0;
    expect_no_gpu("no NVIDIA driver");
    in_child(expect_no_gpu, "no NVIDIA driver");
}

TEST("stand-in: an unusable GPU names the cure", ON_HOST)
{
    stand_in.driver_version = 10020;
    expect_unusable("update the NVIDIA driver");
    stand_in.driver_version = CUDA_VERSION;
    stand_in.start_error = cudaErrorSystemDriverMismatch;
    expect_unusable("reboot");
    stand_in.start_error = cudaSuccess;
    stand_in.missing_symbol = "cuDevicePrimaryCtxRelease_v2";
    expect_unusable("update the NVIDIA driver");
    stand_in.missing_symbol = NULL;
    stand_in.major = 6;
    expect_unusable("PARPRIM_DEVICE=host");
    CHECK_EQUAL(held[PRIMARY_CONTEXTS], 0);
}

TEST("stand-in: missing machine code names the cure", ON_HOST)
{
    static const cudaError_t errors[] = {cudaErrorNoKernelImageForDevice,
                                         cudaErrorUnsupportedPtxVersion,
                                         cudaErrorJitCompilationDisabled};
    const char *cure = "--with-cuda-arch=native";
    parprim_context *context = with_new_context(&gpus[0]).context;
    parprim_plan *plan = NULL;
    parprim_table *table = NULL;
    for (size_t i = 0; i < LENGTH(errors); i++) {
        stand_in.load_error = errors[i];
        FAILS(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, MIB, 0),
              PARPRIM_ERROR_DEVICE, cure);
        FAILS(parprim_plan_sort(context, &plan, PARPRIM_U32, 0, MIB, 0), PARPRIM_ERROR_DEVICE,
              cure);
        FAILS(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, MIB, 0),
              PARPRIM_ERROR_DEVICE, cure);
        CHECK(!plan && !table);
    }
    MUST(parprim_context_destroy(context));
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
