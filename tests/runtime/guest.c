/* The library as a guest in a program that uses CUDA itself: beside its captures, under its own
 * context, and with its memory. tests/runtime/faults/guest.c holds the same rules without a GPU. */
#include "tests/support/allocator.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/workload.h"

#include <stdlib.h>

#if HAVE_CUDA
#include "tests/support/gate.h"

enum { COUNT = 70001, BYTES = 4 * COUNT };

static parprim_plan *plan_sum(parprim_context *context)
{
    parprim_plan *plan = NULL;
    MUST(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, COUNT, 0));
    return plan;
}

/* Whether `sums`, on the device, is the scan of items that all equal `item`. */
static void expect_sums(const void *sums, uint32_t item)
{
    uint32_t last = 0;
    MUST_CUDA(cudaMemcpy(&last, (const uint32_t *)sums + COUNT - 1, 4, cudaMemcpyDeviceToHost));
    CHECK_EQUAL(last, (uint32_t)(item * COUNT));
}

/* Runs `body` on another thread while this one captures, and checks that the graph is whole. */
static void beside_capture(const struct backend *backend, unsigned stream_flags,
                           void (*body)(const struct backend *, unsigned))
{
    cudaStream_t stream = NULL;
    void *marked = NULL;
    unsigned char mark = 0;
    MUST_CUDA(cudaMalloc(&marked, 1));
    MUST_CUDA(cudaStreamCreateWithFlags(&stream, stream_flags));
    begin_capture(stream);
    MUST_CUDA(cudaMemsetAsync(marked, 7, 1, stream));
    run_threads(backend, 1, body);
    cudaGraphExec_t graph = end_capture(stream);
    MUST_CUDA(cudaGraphLaunch(graph, stream));
    MUST_CUDA(cudaMemcpyAsync(&mark, marked, 1, cudaMemcpyDeviceToHost, stream));
    MUST_CUDA(cudaStreamSynchronize(stream));
    CHECK_EQUAL(mark, 7);
    MUST_CUDA(cudaGraphExecDestroy(graph));
    MUST_CUDA(cudaStreamDestroy(stream));
    MUST_CUDA(cudaFree(marked));
}

static void grow_table(const struct backend *backend)
{
    parprim_table *table = NULL;
    void *key = NULL;
    size_t size = 0;
    MUST(parprim_alloc(backend->context, &key, 4, PARPRIM_MEMORY_PINNED));
    *(uint32_t *)key = 1;
    MUST(parprim_table_create_set(backend->context, &table, PARPRIM_U32, 1, 0));
    MUST(parprim_table_insert(table, key, NULL, 1, backend->stream));
    MUST(parprim_table_reserve(table, 1000, backend->stream));
    MUST(parprim_table_size(table, &size, backend->stream));
    CHECK_EQUAL(size, 1);
    MUST(parprim_table_destroy(table));
    MUST(parprim_free(backend->context, key));
}

/* The ledger shows that all memory went back. */
static void use_everything(const struct backend *backend, unsigned index)
{
    struct ledger ledger;
    struct backend own = *backend;
    (void)index;
    verify_workloads(backend, 20000, 1);
    grow_table(backend);
    own.context = ledger_open(&ledger, backend);
    own = with_new_stream(&own);
    MUST(parprim_plan_destroy(plan_sum(own.context)));
    grow_table(&own);
    MUST(parprim_context_destroy(own.context));
    CHECK_EQUAL(ledger.live_blocks, 0);
}

TEST("every call beside another thread's capture", ON_GPU)
{
    beside_capture(backend, cudaStreamDefault, use_everything);
    beside_capture(backend, cudaStreamNonBlocking, use_everything);
}

static void start_and_use(const struct backend *backend, unsigned index)
{
    struct backend own = *backend;
    MUST(parprim_context_create(&own.context, own.device));
    own = with_new_stream(&own);
    use_everything(&own, index);
    MUST(parprim_context_destroy(own.context));
}

/* In a child, so that parprim's runtime starts during the capture. */
static int start_beside_capture(void)
{
    const struct backend gpu = {.device = 0, .is_gpu = true};
    beside_capture(&gpu, cudaStreamDefault, start_and_use);
    return child_report(NULL, 0);
}

TEST("the first call of all beside a capture", ON_GPU | NOT_QUICK)
{
    child_finish(child_start("start", "CUDA_MODULE_LOADING=LAZY"), NULL, 0);
    child_finish(child_start("start", "CUDA_MODULE_LOADING=EAGER"), NULL, 0);
}

static void use_default_stream(const struct backend *backend, unsigned index)
{
    parprim_plan *plan = plan_sum(backend->context);
    void *data = NULL;
    (void)index;
    MUST(parprim_alloc(backend->context, &data, BYTES, PARPRIM_MEMORY_DEVICE));
    REFUSED(parprim_synchronize(backend->context, NULL), "capture");
    REFUSED(parprim_scan(plan, data, data, COUNT, NULL), "capture");
    REFUSED(parprim_copy(backend->context, data, &index, sizeof index, NULL), "capture");
    MUST(parprim_plan_destroy(plan));
}

TEST("the default stream beside a blocking capture", ON_GPU | NOT_QUICK)
{
    beside_capture(backend, cudaStreamDefault, use_default_stream);
}

TEST("memory that a graph allocates", ON_GPU)
{
    const uint32_t item = 3;
    void *stream = backend->stream, *items = NULL, *workspace = NULL, *sums = NULL;
    parprim_plan *fill = NULL, *scan = NULL;
    size_t bytes = 0;
    MUST(parprim_alloc(backend->context, &sums, BYTES, PARPRIM_MEMORY_DEVICE));

    /* Planning and a refused wait leave this thread's own capture intact as well. */
    begin_capture(stream);
    MUST(parprim_plan_fill(backend->context, &fill, sizeof item, COUNT, 0));
    MUST(parprim_plan_scan(backend->context, &scan, PARPRIM_U32, PARPRIM_SUM, COUNT,
                           PARPRIM_EXTERNAL_WORKSPACE));
    REFUSED(parprim_synchronize(backend->context, stream), "capture");
    MUST(parprim_plan_workspace_bytes(scan, &bytes));
    MUST_CUDA(cudaMallocAsync(&items, BYTES, stream));
    MUST_CUDA(cudaMallocAsync(&workspace, bytes, stream));
    MUST(parprim_plan_set_workspace(scan, workspace, bytes));
    MUST(parprim_fill(fill, items, &item, COUNT, stream));
    MUST(parprim_scan(scan, items, items, COUNT, stream));
    MUST(parprim_copy(backend->context, sums, items, BYTES, stream));
    MUST_CUDA(cudaFreeAsync(items, stream));
    MUST_CUDA(cudaFreeAsync(workspace, stream));
    cudaGraphExec_t graph = end_capture(stream);

    for (int replay = 0; replay < 3; replay++) {
        MUST_CUDA(cudaMemsetAsync(sums, 0, BYTES, stream));
        MUST_CUDA(cudaGraphLaunch(graph, stream));
        MUST(parprim_synchronize(backend->context, stream));
        expect_sums(sums, item);
    }
    MUST_CUDA(cudaGraphExecDestroy(graph));
    MUST(parprim_plan_destroy(fill));
    MUST(parprim_plan_destroy(scan));
}

/* The graph clears a set of two keys, and inserts as many as its count source says. */
TEST("overflows in a graph", ON_GPU)
{
    void *other = with_new_stream(backend).stream, *memory = NULL;
    parprim_table *set = NULL;
    MUST(parprim_alloc(backend->context, &memory, 32, PARPRIM_MEMORY_PINNED));
    uint64_t *count = memcpy(memory, (const uint64_t[]){0, 1, 2, 3}, 32);
    MUST(parprim_table_create_set(backend->context, &set, PARPRIM_U64, 2, 0));
    MUST(parprim_table_set_count_source(set, count));
    begin_capture(backend->stream);
    MUST(parprim_table_clear(set, backend->stream));
    MUST(parprim_table_insert(set, count + 1, NULL, 3, backend->stream));
    cudaGraphExec_t graph = end_capture(backend->stream);

    size_t size = 0;
    for (int round = 0; round < 2; round++) {
        *count = 2;
        MUST_CUDA(cudaGraphLaunch(graph, other));
        MUST(parprim_synchronize(backend->context, other));
        *count = 3;
        MUST_CUDA(cudaGraphLaunch(graph, other));
        MUST_CUDA(cudaStreamSynchronize(other));
        *count = 2;
        MUST_CUDA(cudaGraphLaunch(graph, other));
        FAILS(parprim_synchronize(backend->context, other), PARPRIM_ERROR_FULL, "capacity");
        FAILS(parprim_table_size(set, &size, other), PARPRIM_ERROR_FULL, "capacity");
        CHECK_EQUAL(size, 2);
    }
    MUST_CUDA(cudaGraphExecDestroy(graph));
    MUST(parprim_table_destroy(set));
}

/* The runtime's calls here work in whichever context is current. */
static void scan_in_own_context(const struct backend *backend, unsigned index)
{
    void *const defaults[] = {NULL, cudaStreamPerThread};
    parprim_plan *plan = plan_sum(backend->context);
    void *items = NULL, *sums = NULL;
    cudaStream_t own_stream = NULL;
    (void)index;
    void *own = create_own_context(backend->device);
    MUST_CUDA(cudaMalloc(&items, BYTES));
    MUST_CUDA(cudaMalloc(&sums, BYTES));
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        close_gate(defaults[i], 0.05);
        MUST_CUDA(cudaMemsetAsync(items, (int)i + 1, BYTES, defaults[i]));
        MUST(parprim_scan(plan, sums, items, COUNT, defaults[i]));
        expect_sums(sums, 0x01010101 * ((uint32_t)i + 1));

        close_gate(defaults[i], 0.05);
        MUST(parprim_synchronize(backend->context, defaults[i]));
        CHECK(gate.passed);
    }
    MUST_CUDA(cudaStreamCreate(&own_stream));
    REFUSED(parprim_scan(plan, sums, items, COUNT, own_stream), "cuDevicePrimaryCtxRetain");
    MUST(parprim_plan_destroy(plan));
    CHECK(current_cuda_context() == own);
    destroy_own_context(own);
}

TEST("a context of the application's own", ON_GPU | NOT_QUICK)
{
    run_threads(backend, 1, scan_in_own_context);
}

TEST("a GPU's memory on the CPU", ON_GPU)
{
    parprim_context *host = NULL;
    void *device = NULL;
    uint32_t item = 0;
    MUST(parprim_context_create(&host, PARPRIM_DEVICE_HOST));
    parprim_plan *plan = plan_sum(host);
    MUST_CUDA(cudaMalloc(&device, sizeof item));
    REFUSED(parprim_scan(plan, &item, device, 1, NULL), "GPU");
    REFUSED(parprim_copy(host, device, &item, sizeof item, NULL), "GPU");
    MUST_CUDA(cudaFree(device));
    for (parprim_memory kind = PARPRIM_MEMORY_PINNED; kind <= PARPRIM_MEMORY_UNIFIED; kind++) {
        void *shared = NULL;
        MUST(parprim_alloc(backend->context, &shared, sizeof item, kind));
        *(uint32_t *)shared = kind;
        MUST(parprim_scan(plan, &item, shared, 1, NULL));
        CHECK_EQUAL(item, kind);
    }
    MUST(parprim_plan_destroy(plan));
    MUST(parprim_context_destroy(host));
}

#else
/* No GPU context can be made, so this is skipped, or failed if a GPU is required. */
TEST("a guest of CUDA programs", ON_GPU)
{
    tap_fail("a build without CUDA made a GPU context");
}
#endif

int main(int argc, char **argv)
{
    unsetenv("PARPRIM_DEVICE");
#if HAVE_CUDA
    if (child_role(argc, argv))
        return start_beside_capture();
#endif
    return run_suite(argc, argv);
}
