/* The library as a guest in a program that uses CUDA itself, against the stand-in.
 * tests/runtime/guest.c has the same cases for a real GPU, except those that need another kind of
 * GPU or exact timing. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/script.h"
#include "tests/runtime/faults/stand_in.h"
#include "tests/runtime/lifecycle/handles.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/allocator.h"
#include "tests/support/refusal.h"

enum { COUNT = 20000 };

static const struct backend first_gpu = {.device = 0, .is_gpu = true};

/* A scan and its array, in a new context. */
struct scan {
    struct backend gpu;
    parprim_plan *plan;
    void *data;
};

static struct scan make_scan(void)
{
    stand_in_select(stand_in_retain(0));
    struct scan scan = {.gpu = with_new_context(&first_gpu)};
    stand_in.stream = scan.gpu.stream;
    MUST(parprim_plan_scan(scan.gpu.context, &scan.plan, PARPRIM_U32, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_alloc(scan.gpu.context, &scan.data, sizeof(uint32_t) * COUNT,
                       PARPRIM_MEMORY_DEVICE));
    return scan;
}

static void destroy_scan(const struct scan *scan)
{
    ATTEMPT(parprim_plan_destroy(scan->plan));
    ATTEMPT(parprim_context_destroy(scan->gpu.context));
    CHECK_EQUAL(held[DEVICE_OBJECTS], 0);
}

TEST("stand-in: every call beside another thread's capture", ON_HOST)
{
    stand_in_select(stand_in_retain(0));
    for (enum stand_in_capture capture = ON_NON_BLOCKING_STREAM; capture <= ON_BLOCKING_STREAM;
         capture++) {
        stand_in.other_capture = capture;
        struct handles handles = handles_create(&first_gpu, COUNT);
        stand_in.stream = handles.backend.stream;
        handles_run(&handles);
        attempt_other_calls(handles.backend.context, handles.backend.stream);
        handles_destroy(&handles);
        CHECK_EQUAL(held[HOST_BLOCKS] + held[DEVICE_OBJECTS], 0);
    }
}

TEST("stand-in: streams that a capture forbids", ON_HOST)
{
    const struct scan scan = make_scan();
    parprim_context *context = scan.gpu.context;
    parprim_table *table = NULL, *growing = NULL;
    size_t size = 0;
    MUST(parprim_table_create_set(context, &table, PARPRIM_U32, 10, 0));
    MUST(parprim_table_create_set(context, &growing, PARPRIM_U32, 10, PARPRIM_TABLE_GROW));

    stand_in.other_capture = ON_BLOCKING_STREAM;
    REFUSED(parprim_synchronize(context, NULL), "capture");
    REFUSED(parprim_scan(scan.plan, scan.data, scan.data, COUNT, NULL), "capture");
    REFUSED(parprim_copy(context, scan.data, &size, sizeof size, NULL), "capture");
    REFUSED(parprim_table_size(table, &size, NULL), "capture");

    stand_in.other_capture = NO_CAPTURE;
    stand_in.capturing_stream = scan.gpu.stream;
    REFUSED(parprim_synchronize(context, scan.gpu.stream), "capture");
    REFUSED(parprim_table_size(table, &size, scan.gpu.stream), "capture");
    REFUSED(parprim_table_reserve(table, 11, scan.gpu.stream), "capture");
    REFUSED(parprim_table_insert(growing, scan.data, NULL, 1, scan.gpu.stream),
            "PARPRIM_TABLE_GROW");
    REFUSED(parprim_table_find(growing, NULL, NULL, scan.data, 1, scan.gpu.stream),
            "PARPRIM_TABLE_GROW");
    ATTEMPT(parprim_table_destroy(growing));
    parprim_event *event = NULL;
    MUST(parprim_event_create(context, &event));
    MUST(parprim_event_record(event, scan.gpu.stream));
    REFUSED(parprim_event_synchronize(event), "capture");
    ATTEMPT(parprim_event_destroy(event));
    ATTEMPT(parprim_table_destroy(table));
    destroy_scan(&scan);
}

static void release_when_idle(void *ledger, void *pointer, size_t bytes, size_t alignment,
                              parprim_memory kind)
{
    CHECK(!stand_in.devices[0].other_stream_busy);
    ledger_release(ledger, pointer, bytes, alignment, kind);
}

/* If no wait leaves the capture alone, the pool's block is kept rather than reused too early. */
TEST("stand-in: a pool's memory beside a capture", ON_HOST)
{
    const struct scan scan = make_scan();
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, &scan.gpu);
    void *block = NULL;
    MUST(parprim_context_set_allocator(context, ledger_allocate, release_when_idle, &ledger));
    stand_in.other_capture = ON_BLOCKING_STREAM;
    for (size_t kept = 0; kept <= 1; kept++) {
        stand_in.register_error = kept ? cudaErrorMemoryAllocation : cudaSuccess;
        MUST(parprim_alloc(context, &block, 4, PARPRIM_MEMORY_DEVICE));
        MUST(parprim_scan(scan.plan, block, block, 1, scan.gpu.stream));
        MUST(parprim_free(context, block));
        CHECK_EQUAL(ledger.live_blocks, kept);
    }
    MUST(parprim_context_destroy(context));
    destroy_scan(&scan);
}

TEST("stand-in: memory that a graph allocates", ON_HOST | NOT_QUICK)
{
    const struct scan scan = make_scan();
    void *memory = stand_in_graph_memory();
    uint32_t pageable = 0;
    REFUSED(parprim_scan(scan.plan, memory, memory, COUNT, scan.gpu.stream), "freed");
    stand_in.capturing_stream = scan.gpu.stream;
    REFUSED(parprim_scan(scan.plan, &pageable, memory, 1, scan.gpu.stream), "pageable");
    ATTEMPT(parprim_scan(scan.plan, memory, memory, COUNT, scan.gpu.stream));
    ATTEMPT(parprim_plan_set_count_source(scan.plan, memory));
    destroy_scan(&scan);
}

static struct CUctx_st own_context = {.ordinal = 0, .id = 1000};

static void scan_on_default_stream(void *argument)
{
    const struct scan *scan = argument;
    own_context.queued++;
    ATTEMPT(parprim_scan(scan->plan, scan->data, scan->data, COUNT, NULL));
}

TEST("stand-in: a context of the application's own", ON_HOST)
{
    struct scan scan = make_scan();
    stand_in.stream = NULL;
    stand_in.own_stream = &own_context;
    stand_in_select(&own_context);
    sweep(scan_on_default_stream, &scan);
    own_context.queued++;
    attempt_other_calls(scan.gpu.context, NULL);
    REFUSED(parprim_scan(scan.plan, scan.data, scan.data, COUNT, stand_in.own_stream),
            "cuDevicePrimaryCtxRetain");
    destroy_scan(&scan);
}

TEST("stand-in: host memory with another address", ON_HOST)
{
    const struct scan scan = make_scan();
    void *pinned = NULL;
    stand_in.pinned_address_shift = 4096;
    MUST(parprim_alloc(scan.gpu.context, &pinned, 4, PARPRIM_MEMORY_PINNED));
    REFUSED(parprim_scan(scan.plan, scan.data, pinned, 1, scan.gpu.stream),
            "cudaHostGetDevicePointer");
    destroy_scan(&scan);
}

TEST("stand-in: a GPU's memory on the CPU", ON_HOST)
{
    const struct backend host = with_new_context(backend);
    parprim_plan *plan = NULL;
    uint32_t item = 1;
    MUST(parprim_plan_scan(host.context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, 0));
    MUST(parprim_scan(plan, &item, &item, 1, NULL));

    stand_in.driver_is_listed = true;
    const struct scan scan = make_scan();
    REFUSED(parprim_scan(plan, &item, scan.data, 1, NULL), "GPU");
    REFUSED(parprim_copy(host.context, scan.data, &item, sizeof item, NULL), "GPU");
    MUST(parprim_scan(plan, &item, &item, 1, NULL));
    MUST(parprim_plan_destroy(plan));
    MUST(parprim_context_destroy(host.context));
    destroy_scan(&scan);
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
