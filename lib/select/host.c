/* Stream compaction on the CPU, in one pass. A task evaluates the predicate on a chunk, lists the
 * positions to keep without branches, gets its place in the output from a chained scan of the
 * chunks' counts, and moves the items. A partition counts all chunks first. */
#include "lib/select/select.h"

#include "lib/host/host.h"

enum { CHUNK_ITEMS = 8192 }; /* each takes 3 bytes of stack */

struct progress {
    size_t kept;
    size_t last_kept; /* its position */
};

struct job {
    const struct pp_select_plan *plan;
    struct pp_selection data;
    size_t chunk_items, chunks;
    atomic_size_t all_kept; /* known beforehand only to a partition */
    struct pp_ticket_lock lock;
    struct progress progress;
};

struct chunk {
    size_t first, size;
    size_t listed;
    uint8_t flags[CHUNK_ITEMS];
    uint16_t list[CHUNK_ITEMS]; /* positions from `first` */
};

PP_GENERIC void compare_items(struct pp_key_form form, const struct pp_key_order *order,
                              const struct pp_comparison comparison, const void *items,
                              uint8_t *restrict flags, size_t count)
{
    const struct pp_wide_code value = pp_wide_code_at(form, order, comparison.value, 0);
    const uint64_t infinity = pp_key_code(form, order, order->infinity);
    for (size_t i = 0; i < count; i++) {
        const struct pp_wide_code code = pp_wide_code_at(form, order, items, i);
        const bool less = pp_comes_before(form, code, value);
        const bool greater = pp_comes_before(form, value, code);
        const bool nan = form.coding != PP_INTEGER && code.low > infinity;
        flags[i] = (less & comparison.less) | (!(less | greater) & comparison.equal) |
                   (greater & (nan ? comparison.nan : comparison.greater));
    }
}

PP_GENERIC void find_run_heads(struct pp_key_form form, const struct pp_key_order *order,
                               const void *items, size_t first, uint8_t *restrict flags,
                               size_t count)
{
    flags[0] = true;
    for (size_t i = first == 0; i < count; i++) {
        const struct pp_wide_code before = pp_wide_code_at(form, order, items, first + i - 1);
        const struct pp_wide_code code = pp_wide_code_at(form, order, items, first + i);
        flags[i] = (code.low != before.low) | (code.high != before.high);
    }
}

PP_GENERIC void evaluate_as(struct pp_key_form form, const struct job *job, struct chunk *chunk)
{
    if (form.coding == PP_FLOAT_TOTAL) /* never asked for; this spares its instances */
        __builtin_unreachable();
    const struct pp_key_order order = pp_key_order_of(job->plan->tested_type, false);
    const char *items = job->data.tested;
    if (job->plan->rule == PP_SELECT_RUN_HEADS)
        find_run_heads(form, &order, items, chunk->first, chunk->flags, chunk->size);
    else
        compare_items(form, &order, job->data.comparison, items + chunk->first * form.bytes,
                      chunk->flags, chunk->size);
}

static void evaluate(const struct job *job, size_t index, struct chunk *chunk)
{
    const struct pp_key_form form = pp_key_form_of(job->plan->tested_type, false);
    chunk->first = index * job->chunk_items;
    chunk->size = pp_min(job->chunk_items, job->data.count - chunk->first);
    PP_WITH_KEY_FORM(form, evaluate_as, job, chunk)
}

static void list_positions(struct chunk *chunk, bool kept, bool backward)
{
    const size_t size = chunk->size;
    const size_t step = backward ? SIZE_MAX : 1;
    size_t listed = 0;
    for (size_t i = backward ? size - 1 : 0; i < size; i += step) {
        chunk->list[listed] = (uint16_t)i;
        listed += chunk->flags[i] == kept;
    }
    chunk->listed = listed;
}

PP_GENERIC void move_listed(size_t bytes, char *out, const char *in, const struct chunk *chunk)
{
    const size_t listed = chunk->listed;
    for (size_t i = 0; i < listed; i++)
        memcpy(out + i * bytes, in + chunk->list[i] * bytes, bytes);
}

static void write_listed(const struct job *job, const struct chunk *chunk, size_t place)
{
    const size_t bytes = job->plan->out_item_bytes;
    char *out = (char *)job->data.out + place * bytes;
    if (job->plan->base.flags & PARPRIM_INDICES) {
        for (size_t i = 0; i < chunk->listed; i++)
            pp_store(out, i, bytes, chunk->first + chunk->list[i]);
        return;
    }
    const char *in = (const char *)job->data.in + chunk->first * bytes;
    if (bytes == 1)
        move_listed(1, out, in, chunk);
    else if (bytes == 2)
        move_listed(2, out, in, chunk);
    else if (bytes == 4)
        move_listed(4, out, in, chunk);
    else if (bytes == 8)
        move_listed(8, out, in, chunk);
    else if (bytes == 16)
        move_listed(16, out, in, chunk);
    else
        move_listed(bytes, out, in, chunk);
}

static void end_run(const struct job *job, struct progress run, size_t end)
{
    if (run.kept > 0)
        pp_store(job->data.run_lengths_out, run.kept - 1, pp_index_bytes(&job->plan->base),
                 end - run.last_kept);
}

/* Each head ends the run before it. */
static void write_run_lengths(const struct job *job, const struct chunk *chunk, struct progress run)
{
    for (size_t i = 0; i < chunk->listed; i++) {
        const size_t head = chunk->first + chunk->list[i];
        end_run(job, run, head);
        run = (struct progress){run.kept + 1, head};
    }
}

/* Returns the progress before this chunk. */
static struct progress take_turn(struct job *job, size_t task, const struct chunk *chunk)
{
    pp_ticket_wait(&job->lock, task);
    const struct progress before = job->progress;
    if (chunk->listed > 0)
        job->progress = (struct progress){before.kept + chunk->listed,
                                          chunk->first + chunk->list[chunk->listed - 1]};
    pp_ticket_release(&job->lock);
    return before;
}

static void count_chunk(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct job *job = argument;
    struct chunk chunk;
    evaluate(job, task, &chunk);
    size_t kept = 0;
    for (size_t i = 0; i < chunk.size; i++)
        kept += chunk.flags[i];
    job->all_kept += kept;
}

static void select_chunk(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct job *job = argument;
    const bool backward = job->plan->base.flags & PARPRIM_BACKWARD;
    struct chunk chunk;
    evaluate(job, backward ? job->chunks - 1 - task : task, &chunk);
    list_positions(&chunk, true, backward);
    const struct progress before = take_turn(job, task, &chunk);
    write_listed(job, &chunk, before.kept);
    if (job->data.run_lengths_out)
        write_run_lengths(job, &chunk, before);
    if (job->plan->base.flags & PARPRIM_KEEP_REJECTED) {
        const size_t passed = backward ? job->data.count - chunk.first - chunk.size : chunk.first;
        list_positions(&chunk, false, backward);
        write_listed(job, &chunk, job->all_kept + passed - before.kept);
    }
}

static size_t item_cost(const struct pp_select_plan *plan)
{
    return pp_types[plan->tested_type].bytes + plan->out_item_bytes;
}

static size_t threads_for(const struct pp_select_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count,
                           pp_divide_up(PP_THREAD_BYTES, item_cost(plan)));
}

static parprim_status run(const struct pp_select_plan *plan, const struct pp_selection *selection,
                          void *stream)
{
    (void)stream;
    struct job job = {
        .plan = plan,
        .data = *selection,
        .chunk_items = pp_clamp(PP_CHUNK_BYTES / item_cost(plan), 1, CHUNK_ITEMS),
    };
    job.data.count = pp_host_count(&plan->base, selection->count);
    job.chunks = pp_divide_up(job.data.count, job.chunk_items);
    const size_t threads = threads_for(plan, job.data.count);
    if (plan->base.flags & PARPRIM_KEEP_REJECTED)
        pp_parallel(threads, job.chunks, count_chunk, &job);
    pp_parallel(threads, job.chunks, select_chunk, &job);
    if (selection->run_lengths_out)
        end_run(&job, job.progress, job.data.count);
    *selection->count_out = job.progress.kept;
    return PARPRIM_OK;
}

parprim_status pp_host_plan_select(struct pp_select_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "selection in chunks", threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
