/* An expansion on the CPU. One pass sums the counts of chunks of items. Tasks then take even parts
 * of the merge path of the chunks and the outputs, so that neither one item with many outputs nor
 * many items with none fall to one thread. */
#include "lib/host/expansion.h"

enum { MOST_CHUNKS = 1024, LEAST_CHUNK_ITEMS = 512 };

struct work {
    const struct pp_host_expansion *expansion;
    size_t chunk_items, chunks;
    size_t path_length, tasks;
    uint64_t starts[MOST_CHUNKS + 1]; /* of each chunk's outputs, and their end */
};

static void measure_chunk(void *argument, size_t chunk, size_t unused)
{
    (void)unused;
    struct work *work = argument;
    const struct pp_host_expansion *expansion = work->expansion;
    const size_t begin = chunk * work->chunk_items;
    work->starts[chunk + 1] = expansion->measure(
        expansion->job, begin, pp_min(begin + work->chunk_items, expansion->count));
}

static size_t written_before(const struct work *work, size_t chunk)
{
    return (size_t)pp_lesser(work->starts[chunk], work->expansion->capacity);
}

/* The path takes a step for each of a chunk's outputs, and then for each of its items. */
static size_t steps_before(const struct work *work, size_t chunk)
{
    return written_before(work, chunk) - written_before(work, 0) + chunk * work->chunk_items;
}

/* A task writes to each chunk apart, so it never walks through one without outputs. */
static void write_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct work *work = argument;
    const size_t from = pp_part_begin(work->path_length, work->tasks, task);
    const size_t to = pp_part_begin(work->path_length, work->tasks, task + 1);
    for (size_t chunk = 0; chunk < work->chunks && steps_before(work, chunk) < to; chunk++) {
        const size_t steps = steps_before(work, chunk), start = written_before(work, chunk);
        const size_t begin = start + (pp_max(from, steps) - steps);
        const size_t end = pp_min(start + (to - steps), written_before(work, chunk + 1));
        if (begin < end)
            work->expansion->write(work->expansion->job, chunk * work->chunk_items, start, begin,
                                   end);
    }
}

uint64_t pp_host_expand(const parprim_context *context, const struct pp_host_expansion *expansion)
{
    struct work work;
    work.expansion = expansion;
    work.chunk_items = pp_max(pp_divide_up(expansion->count, MOST_CHUNKS), LEAST_CHUNK_ITEMS);
    work.chunks = pp_divide_up(expansion->count, work.chunk_items);
    pp_parallel(pp_host_threads(context, expansion->count, expansion->thread_items), work.chunks,
                measure_chunk, &work);
    work.starts[0] = expansion->earlier;
    for (size_t chunk = 0; chunk < work.chunks; chunk++)
        work.starts[chunk + 1] = pp_add_outputs(work.starts[chunk], work.starts[chunk + 1]);

    size_t used = work.chunks; /* those that start below the capacity */
    while (used > 0 && work.starts[used - 1] >= expansion->capacity)
        used--;
    work.path_length = steps_before(&work, used);
    const size_t threads = pp_host_threads(context, work.path_length, expansion->thread_outputs);
    work.tasks = pp_tasks_for(threads);
    pp_parallel(threads, work.tasks, write_part, &work);
    return work.starts[work.chunks];
}
