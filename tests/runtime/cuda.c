/* How calls behave beside an application's own use of CUDA. This program has its own runtime,
 * apart from the library's. */
#include "tests/scan/reference.h"
#include "tests/support/allocator.h"
#include "tests/support/inputs.h"
#include "tests/support/refusal.h"
#include "tests/support/workload.h"

#include <stdlib.h>

#if HAVE_CUDA
#include "tests/support/gate.h"

/* Libraries choose other kernels for small and large inputs. */
static size_t size_of_turn(size_t turn)
{
    return turn % 2 ? scaled(300007, 70001) : 1000;
}

static void run_job(void *argument)
{
    const struct job *job = argument;
    job_run(job, job->in.backend.stream);
}

/* The capture ends even if a call fails; left open, it would fail every later case. */
static cudaGraphExec_t capture(struct job *job)
{
    begin_capture(job->in.backend.stream);
    tap_guard(run_job, job);
    return end_capture(job->in.backend.stream);
}

/* The pause lets any step that escaped the stream run early, on poison. */
static void open_gate(void)
{
    sleep_milliseconds(10);
    if (gate.passed)
        tap_fail("the call waited for its stream");
    gate.open = true;
}

/* This is the first case, so that with lazy loading no kernel has run before it. */
TEST("a first call behind a blocked stream", ON_GPU | NOT_QUICK)
{
    for (size_t turn = 0; turn < 2 * workload_count(); turn++) {
        struct job job = job_create(backend, workload_at(turn / 2), size_of_turn(turn));
        job_plan(&job, backend->context);
        job_load(&job, turn);
        close_gate(backend->stream, 2);
        job_run(&job, backend->stream);
        open_gate();
        job_check(&job);
        job_unplan(&job);
    }
}

TEST("capture as first use, and replay on new data", ON_GPU)
{
    for (size_t turn = 0; turn < 2 * workload_count(); turn++) {
        struct job job = job_create(backend, workload_at(turn / 2), size_of_turn(turn));
        job_plan(&job, backend->context);
        job_load(&job, 0);
        cudaGraphExec_t graph = capture(&job);
        EXPECT_UNTOUCHED(&job.outputs[0].array, NULL);
        for (uint64_t seed = 1; seed <= scaled(6, 3); seed++) {
            job_load(&job, seed);
            MUST_CUDA(cudaGraphLaunch(graph, backend->stream));
            job_check(&job);
            /* Direct calls and replays must not disturb each other's state. */
            if (seed == 4)
                job_verify(&job, 100);
        }
        MUST_CUDA(cudaGraphExecDestroy(graph));
        job_unplan(&job);
    }
}

TEST("replay with a changing count", ON_GPU)
{
    for (size_t i = 0; i < workload_count(); i++) {
        const size_t most = size_of_turn(1);
        const uint64_t counts[] = {most / 2, 0, most, 777};
        struct job job = job_create(backend, workload_at(i), most);
        struct array source = array_create(backend, sizeof(uint64_t));
        job_plan(&job, backend->context);
        if (job_takes_count_source(&job)) {
            job_load(&job, 0);
            MUST(parprim_plan_set_count_source(job.plan, array_put(&source, NULL, 8, 0)));
            cudaGraphExec_t graph = capture(&job);
            /* A setter leaves captured calls alone. */
            MUST(parprim_plan_set_count_source(job.plan, NULL));
            for (size_t j = 0; j < LENGTH(counts); j++) {
                job.count = counts[j];
                job_load(&job, j + 1);
                array_put(&source, &counts[j], 8, 0);
                MUST_CUDA(cudaGraphLaunch(graph, backend->stream));
                job_check(&job);
            }
            MUST_CUDA(cudaGraphExecDestroy(graph));
        }
        job_unplan(&job);
    }
}

TEST("events hold streams back", ON_GPU | NOT_QUICK)
{
    const struct backend other = with_new_stream(backend);
    struct job job = job_create(backend, workload_named("integer scan"), 1000);
    parprim_event *event = NULL;
    unsigned flags = 0;
    MUST_CUDA(cudaStreamGetFlags(other.stream, &flags));
    CHECK_EQUAL(flags, cudaStreamNonBlocking);
    MUST(parprim_event_create(backend->context, &event));
    job_plan(&job, backend->context);
    job_load(&job, 1);

    close_gate(other.stream, 2);
    job_run(&job, other.stream);
    MUST(parprim_event_record(event, other.stream));
    MUST(parprim_stream_wait(backend->context, backend->stream, event));
    sleep_milliseconds(10);
    CHECK_EQUAL(cudaStreamQuery(backend->stream), cudaErrorNotReady);
    open_gate();
    job_check(&job);

    close_gate(other.stream, 0.05);
    MUST(parprim_event_record(event, other.stream));
    MUST(parprim_event_synchronize(event));
    CHECK(gate.passed);
    job_unplan(&job);
    MUST(parprim_event_destroy(event));
}

static void release_after_gate(void *ledger, void *pointer, size_t bytes, size_t alignment,
                               parprim_memory kind)
{
    CHECK(gate.passed);
    ledger_release(ledger, pointer, bytes, alignment, kind);
}

/* cudaFree() waits by itself, but an application's pool would reuse the block at once. */
TEST("memory goes back only after work ends", ON_GPU | NOT_QUICK)
{
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    void *block = NULL;
    MUST(parprim_context_set_allocator(context, ledger_allocate, release_after_gate, &ledger));
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(backend, workload_at(i), 100000);
        job_plan(&job, context);
        job_load(&job, i);
        close_gate(backend->stream, 0.03);
        job_run(&job, backend->stream);
        job_unplan(&job);
        job_check(&job);
    }
    MUST(parprim_alloc(context, &block, 1000, PARPRIM_MEMORY_DEVICE));
    close_gate(backend->stream, 0.03);
    MUST(parprim_free(context, block));
    CHECK_EQUAL(ledger.live_blocks, 0);
    MUST(parprim_context_destroy(context));
}

static void use_per_thread_stream(const struct backend *backend, unsigned index)
{
    struct backend own = *backend;
    own.stream = cudaStreamPerThread;
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(&own, workload_at(i), scaled(200000, 20000));
        job_plan(&job, own.context);
        job_load(&job, 2 * i + index);
        for (size_t run = 0; run < scaled(30, 1); run++)
            job_run(&job, own.stream);
        job_check(&job);
        job_unplan(&job);
    }
}

TEST("cudaStreamPerThread from two threads", ON_GPU)
{
    run_threads(backend, 2, use_per_thread_stream);
}

TEST("errors stay with their owner", ON_GPU | NOT_QUICK)
{
    void *pointer = NULL;
    MUST_CUDA(cudaFree(NULL));
    (void)cudaGetLastError();
    FAILS(parprim_alloc(backend->context, &pointer, (size_t)1 << 50, PARPRIM_MEMORY_DEVICE),
          PARPRIM_ERROR_MEMORY, NULL);
    CHECK_EQUAL(cudaGetLastError(), cudaSuccess);

    REQUIRE(cudaMalloc(&pointer, (size_t)1 << 50) == cudaErrorMemoryAllocation);
    verify_workloads(backend, 20000, 1);
    CHECK_EQUAL(cudaGetLastError(), cudaErrorMemoryAllocation);
}

TEST("the application's memory and stream", ON_GPU)
{
    enum { COUNT = 50001 };
    const struct type *type = &types[PARPRIM_U32];
    void *items = case_alloc(4 * COUNT);
    void *expected = case_alloc(4 * COUNT);
    void *device = NULL;
    cudaStream_t stream = NULL;
    parprim_plan *plan = NULL;
    fill_keys(type, UNIFORM, items, COUNT, 1);
    reference_scan(type, PARPRIM_SUM, 0, expected, items, COUNT);
    MUST(parprim_plan_scan(backend->context, &plan, type->id, PARPRIM_SUM, COUNT, 0));
    MUST_CUDA(cudaMalloc(&device, 4 * COUNT));
    MUST_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    MUST_CUDA(cudaMemcpyAsync(device, items, 4 * COUNT, cudaMemcpyHostToDevice, stream));
    MUST(parprim_scan(plan, device, device, COUNT, stream));
    MUST_CUDA(cudaMemcpyAsync(items, device, 4 * COUNT, cudaMemcpyDeviceToHost, stream));
    MUST_CUDA(cudaStreamSynchronize(stream));
    CHECK(memcmp(items, expected, 4 * COUNT) == 0);
    MUST_CUDA(cudaStreamDestroy(stream));
    MUST_CUDA(cudaFree(device));
    MUST(parprim_plan_destroy(plan));
}

static void refuse_pageable(const struct backend *backend, parprim_plan *scan, void *pageable)
{
    struct array array = array_create(backend, 64);
    void *device = array_put(&array, NULL, 64, 0);
    void *stream = backend->stream;
    parprim_plan *sort = NULL;
    parprim_table *table = NULL;
    MUST(parprim_plan_sort(backend->context, &sort, PARPRIM_U32, 0, 4, PARPRIM_EXTERNAL_WORKSPACE));
    REFUSED(parprim_plan_set_workspace(sort, case_alloc(8 * MIB), 8 * MIB), "workspace");
    MUST(parprim_plan_destroy(sort));
    MUST(parprim_plan_sort(backend->context, &sort, PARPRIM_U32, 0, 4, 0));
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 4, 0));
    REFUSED(parprim_scan(scan, pageable, device, 4, stream), "out");
    REFUSED(parprim_scan(scan, device, pageable, 4, stream), "in");
    REFUSED(parprim_plan_set_count_source(scan, pageable), "source");
    REFUSED(parprim_sort(sort, device, NULL, pageable, NULL, 4, stream), "keys_in");
    REFUSED(parprim_table_insert(table, device, pageable, 4, stream), "values");
    REFUSED(parprim_table_find(table, NULL, pageable, device, 4, stream), "found_out");
    REFUSED(parprim_table_erase(table, pageable, 4, stream), "keys");
    REFUSED(parprim_table_entries(table, device, NULL, pageable, 4, stream), "count_out");
    EXPECT_UNTOUCHED(&array, NULL);
    MUST(parprim_plan_destroy(sort));
    MUST(parprim_table_destroy(table));
}

TEST("pageable memory", ON_GPU)
{
    static const uint32_t input[] = {3, 1, 4, 2};
    static const uint32_t sums[] = {3, 4, 8, 10};
    void *pageable = memcpy(case_alloc(sizeof input), input, sizeof input);
    parprim_plan *scan = NULL;
    int reachable = 0;
    MUST_CUDA(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, backend->device));
    tap_note("this GPU %s pageable memory", reachable ? "reaches" : "cannot reach");
    MUST(parprim_plan_scan(backend->context, &scan, PARPRIM_U32, PARPRIM_SUM, 4, 0));
    if (reachable)
        MUST(parprim_scan(scan, pageable, pageable, 4, backend->stream));
    else
        refuse_pageable(backend, scan, pageable);
    MUST(parprim_synchronize(backend->context, backend->stream));
    CHECK(memcmp(pageable, reachable ? sums : input, sizeof input) == 0);
    MUST(parprim_plan_destroy(scan));
}

static void work_and_keep_context(const struct backend *backend)
{
    void *before = current_cuda_context();
    struct backend own = *backend;
    MUST(parprim_context_create(&own.context, backend->device));
    own = with_new_stream(&own);
    verify_workloads(&own, 1000, 1);
    MUST(parprim_context_destroy(own.context));
    CHECK(current_cuda_context() == before);
}

static void start_without_context(const struct backend *backend, unsigned index)
{
    parprim_context *automatic = NULL;
    (void)index;
    MUST(parprim_context_create(&automatic, PARPRIM_DEVICE_AUTO));
    MUST(parprim_context_destroy(automatic));
    CHECK(current_cuda_context() == NULL);
    work_and_keep_context(backend);
    MUST_CUDA(cudaFree(NULL));
    CHECK(current_cuda_context() != NULL);
    work_and_keep_context(backend);
}

TEST("the thread's CUDA context is kept, even if none", ON_GPU)
{
    run_threads(backend, 1, start_without_context);
}

static void start_on_second_device(const struct backend *backend, unsigned index)
{
    parprim_context *automatic = NULL;
    int device = -1;
    (void)index;
    MUST_CUDA(cudaSetDevice(1));
    MUST_CUDA(cudaFree(NULL));
    work_and_keep_context(backend);
    MUST(parprim_context_create(&automatic, PARPRIM_DEVICE_AUTO));
    MUST(parprim_context_device(automatic, &device));
    MUST(parprim_context_destroy(automatic));
    CHECK_EQUAL(device, 1);
}

TEST("another device is current", ON_GPU)
{
    int devices = 0;
    MUST_CUDA(cudaGetDeviceCount(&devices));
    if (devices < 2)
        tap_skip("needs two GPUs");
    else
        run_threads(backend, 1, start_on_second_device);
}

#else
/* No GPU context can be made, so this is skipped, or failed if a GPU is required. */
TEST("contracts with CUDA", ON_GPU)
{
    tap_fail("a build without CUDA made a GPU context");
}
#endif

int main(int argc, char **argv)
{
    unsetenv("PARPRIM_DEVICE");
    return run_suite(argc, argv);
}
