/* Sort on the CPU: shares out the runs of a call, which are its segments, its rows or its one
 * array. Tasks take equal amounts of work, in whole runs. A run that would hold up the rest is left
 * until they are done, and then all threads sort it together. */
#include "lib/host/contents.h"
#include "lib/items/indices.h"
#include "lib/sort/host_radix.h"

#include <stdio.h>

struct job {
    struct pp_radix radix;
    const struct pp_sort_arrays *arrays;
    struct pp_shape shape;
    struct pp_fault_sink faults;
    size_t runs;
    size_t work;
    size_t threads;
    size_t tasks;
};

static uint64_t offset_at(const struct pp_shape *shape, size_t index)
{
    return pp_index_at(shape->offsets, shape->offset_bytes, index);
}

static size_t threads_for(const struct pp_sort_plan *plan, size_t count, size_t runs)
{
    const size_t item_bytes = pp_types[plan->spec.key].bytes + plan->spec.value_bytes;
    const size_t offset_bytes = plan->spec.form == PP_SEGMENTS ? runs * sizeof(uint32_t) : 0;
    return pp_host_threads(plan->base.context, count * item_bytes + offset_bytes,
                           PP_SORT_THREAD_BYTES);
}

/* A run counts as one item more than it has, so that empty ones are shared out too. */
static size_t work_before(const struct job *job, size_t run)
{
    const struct pp_shape *shape = &job->shape;
    return run +
           (shape->offsets ? offset_at(shape, run) - offset_at(shape, 0) : run * shape->length);
}

static size_t first_run_of(const struct job *job, size_t task)
{
    const size_t work = pp_part_begin(job->work, job->tasks, task);
    size_t low = 0;
    for (size_t high = job->runs; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (work_before(job, middle) < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static char *item_at(const void *array, size_t index, size_t bytes)
{
    return array && bytes ? (char *)array + index * bytes : NULL;
}

static void sort_run(const struct job *job, size_t index, size_t thread, size_t threads)
{
    const struct pp_sort_arrays *arrays = job->arrays;
    const struct pp_shape *shape = &job->shape;
    const size_t key_bytes = job->radix.key_bytes;
    const size_t value_bytes = job->radix.value_bytes;
    const size_t row = shape->offsets ? 0 : index;
    const size_t begin = shape->offsets ? offset_at(shape, index) : 0;
    const size_t end = shape->offsets ? offset_at(shape, index + 1) : shape->length;
    if (begin == end)
        return;
    const struct pp_radix_run run = {
        .out = {item_at(arrays->keys_out, row * arrays->keys_out_pitch + begin, key_bytes),
                item_at(arrays->values_out, row * arrays->values_out_pitch + begin, value_bytes)},
        .in = {item_at(arrays->keys_in, row * arrays->keys_in_pitch + begin, key_bytes),
               item_at(arrays->values_in, row * arrays->values_in_pitch + begin, value_bytes)},
        .count = end - begin,
        .first_position = begin,
        .spare_index = shape->offsets ? begin : thread * shape->length,
    };
    pp_radix_sort(&job->radix, &run, thread, threads);
}

/* Runs that several threads sort go one after another, so one that cannot occupy all threads must
 * be a larger part of the call to qualify. Any such run exceeds a task's work, so it is the last of
 * its task. */
static size_t threads_for_run(const struct job *job, size_t index)
{
    const size_t count = work_before(job, index + 1) - work_before(job, index) - 1;
    const size_t threads = pp_radix_threads(&job->radix, count, job->threads);
    const size_t shares = threads == job->threads ? PP_SORT_SHARES * threads : threads;
    return count * shares > job->work ? threads : 1;
}

static void sort_unshared_runs(void *argument, size_t task, size_t thread)
{
    const struct job *job = argument;
    const size_t end = first_run_of(job, task + 1);
    for (size_t run = first_run_of(job, task); run < end; run++)
        if (run + 1 < end || threads_for_run(job, run) == 1)
            sort_run(job, run, thread, 1);
}

static void sort_shared_runs(const struct job *job)
{
    for (size_t task = 0, begin = 0; task < job->tasks; task++) {
        const size_t end = first_run_of(job, task + 1);
        const size_t threads = begin < end ? threads_for_run(job, end - 1) : 1;
        if (threads > 1)
            sort_run(job, end - 1, 0, threads);
        begin = end;
    }
}

static bool batch_exceeds(const uint32_t *numbers, uint32_t greatest)
{
    unsigned above = 0;
    for (size_t i = 0; i < PP_BATCH_ITEMS; i++)
        above += numbers[i] > greatest;
    return above > 0;
}

/* A multisplit's keys are bucket numbers. Notes a fault if one is out of range. */
static void check_buckets(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const uint32_t *numbers = job->arrays->keys_in;
    const uint32_t greatest = (uint32_t)(job->shape.buckets - 1);
    const size_t end = pp_part_begin(job->shape.length, job->tasks, task + 1);
    size_t at = pp_part_begin(job->shape.length, job->tasks, task);
    while (at + PP_BATCH_ITEMS <= end && !batch_exceeds(numbers + at, greatest))
        at += PP_BATCH_ITEMS;
    while (at < end && numbers[at] <= greatest)
        at++;
    if (at < end)
        pp_note_fault(job->faults, PP_FAULT_BUCKET, at);
}

/* Wider vectors would gain little: most of the time goes to moving single items. */
static enum pp_simd simd_for(const struct pp_sort_plan *plan)
{
    return pp_host_simd(plan->base.context) >= PP_AVX2 ? PP_AVX2 : PP_PORTABLE;
}

static struct pp_radix radix_for(const struct pp_sort_plan *plan)
{
    return pp_radix_for(&plan->spec, plan->base.flags & PARPRIM_DESCENDING,
                        threads_for(plan, plan->base.max_count, 0), simd_for(plan));
}

static parprim_status run(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          const struct pp_shape *shape, void *stream)
{
    (void)stream;
    const bool is_right =
        !shape->offsets || pp_host_check_offsets(&plan->base, shape->offsets, shape->offset_bytes,
                                                 shape->segments, shape->length);
    if (!is_right || shape->length == 0)
        return PARPRIM_OK;
    struct job job = {radix_for(plan), arrays, *shape, plan->base.faults,
                      .runs = shape->offsets ? shape->segments : shape->rows};
    job.shape.length = pp_host_count(&plan->base, shape->length);
    if (shape->buckets) {
        job.tasks = pp_host_threads(plan->base.context, job.shape.length * sizeof(uint32_t),
                                    PP_THREAD_BYTES);
        pp_parallel(job.tasks, job.tasks, check_buckets, &job);
    }
    job.work = work_before(&job, job.runs);
    job.threads = pp_min(threads_for(plan, job.work - job.runs, job.runs), job.radix.max_threads);
    job.tasks = pp_tasks_for(job.threads);
    pp_radix_attach(&job.radix, plan->base.workspace, job.threads);
    pp_parallel(pp_min(job.threads, job.runs), job.tasks, sort_unshared_runs, &job);
    sort_shared_runs(&job);
    return PARPRIM_OK;
}

bool pp_host_sort_carries(size_t value_bytes)
{
    return value_bytes == 0 || value_bytes == 4 || value_bytes == 8;
}

parprim_status pp_host_plan_sort(struct pp_sort_plan *plan)
{
    const struct pp_radix radix = radix_for(plan);
    plan->run = run;
    plan->base.workspace_bytes = pp_radix_workspace_bytes(&radix);

    char strategy[96];
    (void)snprintf(strategy, sizeof strategy, "MSD radix sort, up to %zu items within the cache",
                   radix.leaf_items);
    pp_host_prepare_path(&plan->base, strategy,
                         pp_max(radix.max_threads, threads_for(plan, 0, plan->spec.max_runs)),
                         simd_for(plan));
    return PARPRIM_OK;
}
