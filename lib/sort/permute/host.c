/* Gather, scatter and copy on the CPU. The items of all rows are cut into even tasks, and a task
 * prefetches one batch of indexed items while it moves the batch before.
 *
 * Where racing stores to a repeated index could tear an item, a scatter cuts up the output instead:
 * each task reads all indices, and writes only to the stripes that it owns. */
#include "lib/sort/permute/permute.h"

#include "lib/host/host.h"
#include "lib/items/hashes.h"
#include "lib/items/indices.h"

/* Tuning. */
enum {
    BATCH = 32,               /* items that are prefetched together */
    CACHED_BYTES = 512 << 10, /* a smaller array is not worth prefetching */
    EVEN_PIECES =
        32,          /* so many narrow stores cost less than working out the widest possible ones */
    ITEM_COST = 16,  /* the work of an item besides its own bytes, in bytes of streaming */
    MAX_OWNERS = 16, /* threads of a scatter that each read all the indices */
    STRIPE_BYTES = 4 << 10 /* the least part of the output that has one owner */
};

struct job {
    const struct pp_permutation *permutation;
    size_t first;  /* position in each row */
    size_t length; /* from there */
    size_t count;  /* in all rows */
    size_t tasks;
};

/* What an instance is compiled for. */
struct form {
    size_t item_bytes;  /* 0: any */
    size_t index_bytes; /* 0: there are no indices */
    bool scatters;
};

/* Repeated indices make threads write one item at once, so a scatter stores atomically. */
PP_GENERIC void store_atomically(void *to, const void *from, size_t bytes)
{
    const uint64_t word = pp_load(from, 0, bytes);
    if (bytes == 1)
        __atomic_store_n((uint8_t *)to, (uint8_t)word, __ATOMIC_RELAXED);
    else if (bytes == 2)
        __atomic_store_n((uint16_t *)to, (uint16_t)word, __ATOMIC_RELAXED);
    else if (bytes == 4)
        __atomic_store_n((uint32_t *)to, (uint32_t)word, __ATOMIC_RELAXED);
    else
        __atomic_store_n((uint64_t *)to, word, __ATOMIC_RELAXED);
}

/* Returns how many bytes whole pieces covered. */
PP_GENERIC size_t store_pieces(char *to, const char *from, size_t bytes, size_t piece)
{
    size_t done = 0;
    for (; bytes - done >= piece; done += piece)
        store_atomically(to + done, from + done, piece);
    return done;
}

/* The pieces are aligned and depend only on the address, so all threads use the same. */
static void store_any_item(char *to, const char *from, size_t bytes)
{
    const size_t misalignment = ((uintptr_t)to | bytes) % 8;
    if (misalignment == 4 && bytes <= 4 * EVEN_PIECES) {
        store_pieces(to, from, bytes, 4);
    } else if (misalignment != 0 && bytes <= EVEN_PIECES) {
        store_pieces(to, from, bytes, 1);
    } else {
        size_t done = store_pieces(to, from, -(uintptr_t)to % 8, 1);
        done += store_pieces(to + done, from + done, bytes - done, 8);
        store_pieces(to + done, from + done, bytes - done, 1);
    }
}

PP_GENERIC void move_item(struct form form, char *to, const char *from, size_t bytes)
{
    if (!form.scatters)
        memcpy(to, from, bytes);
    else if (form.item_bytes)
        store_pieces(to, from, bytes, pp_min(bytes, 8));
    else
        store_any_item(to, from, bytes);
}

PP_GENERIC void prefetch_batch(struct form form, const struct pp_permutation *row, size_t begin,
                               size_t end)
{
    const char *array = form.scatters ? row->out : row->in;
    const size_t stride = form.scatters ? row->item_bytes : row->in_item_bytes;
    for (size_t position = begin; position < end; position++) {
        const uint64_t index = pp_load(row->indices, position, form.index_bytes);
        if (index >= row->indexed_length)
            continue;
        __builtin_prefetch(array + index * stride, 0, 2);
        if (form.item_bytes == 0)
            __builtin_prefetch(array + index * stride + row->item_bytes - 1, 0, 2);
    }
}

PP_GENERIC void move_items(struct form form, struct pp_permutation row, size_t begin, size_t end)
{
    const size_t bytes = form.item_bytes ? form.item_bytes : row.item_bytes;
    const bool prefetches = form.index_bytes && row.indexed_length * bytes > CACHED_BYTES;
    for (size_t position = begin; position < end;) {
        const size_t stop = prefetches ? pp_min(position + BATCH, end) : end;
        if (prefetches)
            prefetch_batch(form, &row, stop, pp_min(stop + BATCH, end));
        for (; position < stop; position++) {
            const uint64_t index =
                form.index_bytes ? pp_load(row.indices, position, form.index_bytes) : position;
            if (index >= row.indexed_length)
                continue;
            move_item(form, (char *)row.out + (form.scatters ? index : position) * bytes,
                      (const char *)row.in + (form.scatters ? position : index) * row.in_item_bytes,
                      bytes);
        }
    }
}

PP_GENERIC void move_items_of(size_t item_bytes, const struct pp_permutation *row, size_t begin,
                              size_t end)
{
    if (!row->indices)
        move_items((struct form){item_bytes, 0, false}, *row, begin, end);
    else if (row->index_bytes == 4 && row->scatters)
        move_items((struct form){item_bytes, 4, true}, *row, begin, end);
    else if (row->index_bytes == 4)
        move_items((struct form){item_bytes, 4, false}, *row, begin, end);
    else if (row->scatters)
        move_items((struct form){item_bytes, 8, true}, *row, begin, end);
    else
        move_items((struct form){item_bytes, 8, false}, *row, begin, end);
}

static void permute_row(const struct pp_permutation *row, size_t begin, size_t end)
{
    const size_t bytes = row->item_bytes;
    if (!row->indices && row->in_item_bytes == bytes) {
        end = pp_min(end, row->indexed_length);
        if (begin < end)
            memcpy((char *)row->out + begin * bytes, (const char *)row->in + begin * bytes,
                   (end - begin) * bytes);
        return;
    }
    const bool misaligned = (uintptr_t)row->out & (pp_min(bytes, 8) - 1);
    switch (row->scatters && misaligned ? 0 : bytes) {
    case 1:
        move_items_of(1, row, begin, end);
        break;
    case 2:
        move_items_of(2, row, begin, end);
        break;
    case 4:
        move_items_of(4, row, begin, end);
        break;
    case 8:
        move_items_of(8, row, begin, end);
        break;
    case 16:
        move_items_of(16, row, begin, end);
        break;
    default:
        move_items_of(0, row, begin, end);
    }
}

static void permute_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const struct pp_permutation *whole = job->permutation;
    const size_t begin = pp_part_begin(job->count, job->tasks, task);
    size_t left = pp_part_begin(job->count, job->tasks, task + 1) - begin;
    struct pp_permutation row = *whole;
    for (size_t index = begin / job->length, skipped = begin % job->length; left > 0; index++) {
        const size_t count = pp_min(left, job->length - skipped);
        row.out = (char *)whole->out + index * row.out_pitch * row.item_bytes;
        row.in = (const char *)whole->in + index * row.in_pitch * row.in_item_bytes;
        if (whole->indices)
            row.indices = (const char *)whole->indices + index * row.index_pitch * row.index_bytes;
        permute_row(&row, job->first + skipped, job->first + skipped + count);
        left -= count;
        skipped = 0;
    }
}

/* By a hash, so that indices which crowd into one part of the output still occupy every task. */
static inline size_t owner_of(uint64_t stripe, size_t tasks)
{
    return (uint64_t)((uint32_t)stripe * PP_GOLDEN_PRIME_32) * tasks >> 32;
}

PP_GENERIC void scatter_own_items(const struct job *job, size_t task, size_t index_bytes)
{
    const struct pp_permutation all = *job->permutation;
    const size_t bytes = all.item_bytes, count = job->count, tasks = job->tasks;
    unsigned stripe_shift = 0;
    while (bytes << stripe_shift < STRIPE_BYTES)
        stripe_shift++;

    size_t own[BATCH];
    char *targets[BATCH];
    for (size_t position = 0; position < count;) {
        size_t found = 0;
        for (; position < count && found < BATCH; position++) {
            const uint64_t index = pp_load(all.indices, position, index_bytes);
            own[found] = position; /* without a branch, which could not be predicted */
            found += index < all.indexed_length && owner_of(index >> stripe_shift, tasks) == task;
        }
        for (size_t i = 0; i < found; i++) {
            targets[i] = (char *)all.out + pp_load(all.indices, own[i], index_bytes) * bytes;
            __builtin_prefetch(targets[i], 1, 2);
            __builtin_prefetch(targets[i] + bytes - 1, 1, 2);
        }
        for (size_t i = 0; i < found; i++)
            memcpy(targets[i], (const char *)all.in + own[i] * bytes, bytes);
    }
}

static void scatter_own_stripes(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    if (job->permutation->index_bytes == 4)
        scatter_own_items(job, task, 4);
    else
        scatter_own_items(job, task, 8);
}

static bool takes_one_store(const struct pp_permutation *permutation)
{
    const size_t bytes = permutation->item_bytes;
    return sizeof(uint64_t) % bytes == 0 && (uintptr_t)permutation->out % bytes == 0;
}

static size_t threads_for(const struct pp_permute_plan *plan, size_t count, size_t item_bytes)
{
    return pp_host_threads(plan->base.context, count,
                           pp_divide_up(PP_THREAD_BYTES, item_bytes + ITEM_COST));
}

static size_t planned_threads(const struct pp_permute_plan *plan)
{
    return threads_for(plan, plan->base.max_count, plan->item_bytes);
}

static size_t offset_at(const struct pp_shape *shape, size_t index)
{
    const uint64_t offset = pp_index_at(shape->offsets, shape->offset_bytes, index);
    return offset < shape->length ? (size_t)offset : shape->length;
}

static parprim_status run(const struct pp_permute_plan *plan,
                          const struct pp_permutation *permutation, const struct pp_shape *shape,
                          void *stream)
{
    (void)stream;
    const size_t first = shape->offsets ? offset_at(shape, 0) : 0;
    const size_t end = shape->offsets ? offset_at(shape, shape->segments)
                                      : pp_host_count(&plan->base, shape->length);
    if (first >= end || permutation->indexed_length == 0)
        return PARPRIM_OK;
    const size_t count = (end - first) * shape->rows;
    /* More threads than were planned would have to be started now. */
    const size_t threads =
        pp_min(threads_for(plan, count, permutation->item_bytes), planned_threads(plan));
    struct job job = {permutation, first, end - first, count, pp_tasks_for(threads)};
    if (plan->may_mix_items && threads > 1 && !takes_one_store(permutation)) {
        job.tasks = pp_min(threads, MAX_OWNERS);
        pp_parallel(job.tasks, job.tasks, scatter_own_stripes, &job);
    } else {
        pp_parallel(threads, job.tasks, permute_part, &job);
    }
    return PARPRIM_OK;
}

parprim_status pp_host_plan_permute(struct pp_permute_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "permutation in prefetched batches", planned_threads(plan));
    return PARPRIM_OK;
}
