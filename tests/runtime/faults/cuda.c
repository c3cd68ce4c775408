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

TEST("stand-in: faults in starting CUDA", ON_HOST)
{
    stand_in_select(NULL);
    sweep_in_children(attempt_start, NULL);
}

/* The application retains the device, or the end of its primary context would hide leaks. */
TEST("stand-in: faults in contexts, memory, streams and events", ON_HOST)
{
    int device = second_gpu.device;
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

TEST("stand-in: faults in every workload", ON_HOST)
{
    static const size_t counts[] = {100, 300007, 256 * MIB};
    stand_in_select(NULL);
    for (size_t i = 0; i < workload_count(); i++)
        for (size_t j = 0; j < LENGTH(counts); j++)
            sweep_job(workload_at(i), counts[j]);
    CHECK_EQUAL(stand_in.devices[0].activations, 0);
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
