/* Every allocation and CUDA call of the CUDA back end fails in turn, against the stand-in. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/script.h"
#include "tests/runtime/faults/stand_in.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/workload.h"

static const struct backend second_gpu = {.device = 1, .is_gpu = true};

static void attempt_start(void *unused)
{
    parprim_context *context = NULL;
    int device = -1;
    (void)unused;
    ATTEMPT(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    ATTEMPT(parprim_context_device(context, &device));
    CHECK(device == 0);
    ATTEMPT(parprim_context_destroy(context));
}

static void test_start(const struct backend *backend)
{
    (void)backend;
    stand_in_select(NULL);
    sweep_in_children(attempt_start, NULL);
}

/* The application retains the device, or the end of its primary context would hide leaks. */
static void test_context(const struct backend *backend)
{
    int device = second_gpu.device;
    (void)backend;
    stand_in_select(stand_in_retain(device));
    MUST(parprim_context_destroy(with_new_context(&second_gpu).context));
    sweep(attempt_context, &device);
    stand_in_select(NULL);
    sweep(attempt_context, &device);
    CHECK_EQUAL(stand_in.devices[0].activations, 0);
}

static void attempt_job(void *argument)
{
    struct job *job = argument;
    parprim_context *context = NULL;
    const unsigned long launches = stand_in.launches;
    ATTEMPT(parprim_context_create(&context, second_gpu.device));
    job_plan(job, context);
    ATTEMPT(parprim_context_destroy(context));
    job_run(job, stand_in.stream);
    job_unplan(job);
    CHECK(stand_in.launches > launches);
}

/* The stand-in has no data, so an array of any size is only an address. */
static struct array reserve(const struct backend *gpu, size_t bytes)
{
    struct array array = {.backend = *gpu, .bytes = bytes};
    MUST(parprim_alloc(gpu->context, &array.data, array.bytes, PARPRIM_MEMORY_DEVICE));
    return array;
}

/* The primary context ends with each sweep, so the next finds no kernel loaded. */
static void sweep_job(const struct workload *workload, size_t count)
{
    const struct backend gpu = with_new_context(&second_gpu);
    struct job job = {.workload = workload, .room = count, .count = count, .max_count = count};
    job.staged = reserve(&gpu, 2 * job_array_bytes(&job));
    job.in = reserve(&gpu, 2 * job_array_bytes(&job));
    for (size_t i = 0; i < LENGTH(job.outputs); i++)
        job.outputs[i].array = reserve(&gpu, job_array_bytes(&job));
    stand_in.stream = gpu.stream;
    sweep(attempt_job, &job);
    MUST(parprim_context_destroy(gpu.context));
}

static void test_workloads(const struct backend *backend)
{
    static const size_t counts[] = {100, 300007, 256 * MIB};
    (void)backend;
    stand_in_select(NULL);
    for (size_t i = 0; i < WORKLOAD_COUNT; i++)
        for (size_t j = 0; j < LENGTH(counts); j++)
            sweep_job(&workloads[i], counts[j]);
    CHECK_EQUAL(stand_in.devices[0].activations, 0);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"stand-in: faults in starting CUDA", test_start, ON_HOST},
        {"stand-in: faults in contexts, memory, streams and events", test_context, ON_HOST},
        {"stand-in: faults in every workload", test_workloads, ON_HOST},
    };
    return run_isolated(argc, argv, cases, LENGTH(cases));
}
