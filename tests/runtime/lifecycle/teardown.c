/* The ends of a context: with work in flight, at exit, and by a device reset. */
#include "tests/runtime/lifecycle/handles.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/refusal.h"

#include <stdlib.h>

enum { COUNT = 20000 };

enum { AFTER_CUDA_ENDS, BEFORE_CUDA_ENDS, IN_DESTRUCTOR, NEVER, FATES };

static struct handles destroyed[FATES];

static void destroy_before(void)
{
    handles_destroy(&destroyed[BEFORE_CUDA_ENDS]);
}

static void destroy_after(void)
{
    handles_destroy(&destroyed[AFTER_CUDA_ENDS]);
}

__attribute__((destructor)) static void destroy_last(void)
{
    if (destroyed[IN_DESTRUCTOR].event)
        handles_destroy(&destroyed[IN_DESTRUCTOR]);
}

/* Exit handlers run in reverse, and CUDA adds its own when it starts. */
TEST("exit, with handles destroyed by handlers or never", ON_BOTH)
{
    REQUIRE(atexit(destroy_after) == 0);
    for (size_t i = 0; i < FATES; i++)
        destroyed[i] = handles_create(backend, COUNT);
    REQUIRE(atexit(destroy_before) == 0);
    for (size_t i = 0; i < FATES; i++)
        handles_run(&destroyed[i]);
}

#if HAVE_CUDA
#include "tests/support/own_cuda.h"

static void free_inputs_in_flight(struct handles *handles)
{
    for (struct job *job = handles->jobs + 1; job < handles->jobs + workload_count(); job++) {
        for (int run = 0; run < 10; run++)
            job_run(job, handles->backend.stream);
        MUST(parprim_free(handles->backend.context, job->in.block));
        MUST(parprim_free(handles->backend.context, job->staged.block));
        job_check(job);
    }
}

/* The application's runtime never starts, so nothing else holds the primary context. */
TEST("the GPU's only user frees and leaves with work in flight", ON_GPU)
{
    struct handles first = handles_create(backend, COUNT);
    struct handles last = handles_create(backend, COUNT);
    CHECK(current_cuda_context() == NULL);

    void *foreign = create_own_context(backend->device);
    free_inputs_in_flight(&first);
    handles_destroy(&first);
    CHECK(current_cuda_context() == foreign);
    destroy_own_context(foreign);

    handles_run(&last);
    handles_destroy(&last);
    CHECK(current_cuda_context() == NULL);
    struct handles again = handles_create(backend, COUNT);
    handles_verify(&again, 1);
    handles_destroy(&again);
}

TEST("the application resets the device", ON_GPU | NOT_QUICK)
{
    void *blocks[64];
    MUST_CUDA(cudaFree(NULL));
    struct handles late = handles_create(backend, COUNT);
    struct handles early = handles_create(backend, COUNT);
    handles_verify(&late, 1);
    MUST_CUDA(cudaDeviceReset());
    handles_expect_lost(&early, "reset");
    handles_destroy(&early);

    /* The first of these is likely to get the address of a lost array. */
    const size_t bytes = late.jobs[0].in.capacity;
    for (size_t i = 0; i < LENGTH(blocks); i++)
        MUST_CUDA(cudaMalloc(&blocks[i], bytes));
    handles_expect_lost(&late, "reset");
    struct handles fresh = handles_create(backend, COUNT);
    FAILS(parprim_stream_wait(fresh.backend.context, fresh.backend.stream, late.event),
          PARPRIM_ERROR_DEVICE, "reset");
    handles_destroy(&late);
    handles_verify(&fresh, 2);
    handles_destroy(&fresh);
    for (size_t i = 0; i < LENGTH(blocks); i++) {
        MUST_CUDA(cudaMemset(blocks[i], 0, bytes));
        MUST_CUDA(cudaFree(blocks[i]));
    }
}
#endif

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
