/* Group-by on the CPU: all threads fill one hash table, and then write its groups.
 *
 * The table starts small, whatever the plan's limit, so that few groups stay in the processor's
 * caches. If it fills up, the call starts again with a much larger one. */
#include "lib/group/host.h"

enum {
    THREAD_ROWS = 1 << 14, /* the least that pay for a thread */
    CACHE_GROUPS = 1 << 11,
    FIRST_GROUPS = 1 << 14,
    GROWTH = 16,
    WRITE_BATCH = 32,
    CRAMPED_GROUPS = 8,
    MARK_BITS = 32
};

struct strategy {
    size_t threads, cache_groups;
    size_t entries, marks, numbers, caches; /* within the workspace */
};

struct job {
    struct pp_group_pass_job rows;
    size_t threads;
    pp_u64 *numbers; /* for each word of marks, how many come before it */
};

static void clear_task(void *argument, size_t task, size_t thread)
{
    const struct pp_group_pass_job *job = argument;
    const size_t begin = pp_part_begin(job->table.slots, job->tasks, task);
    const size_t end = pp_part_begin(job->table.slots, job->tasks, task + 1);
    (void)thread;
    memset(pp_entry_at(&job->table, begin), 0,
           (end - begin) * job->table.entry_words * sizeof(pp_u64));
}

/* False if there are more than `most_groups`. */
static bool fill_table(const struct pp_group_plan *plan, struct job *job, size_t most_groups)
{
    struct pp_group_pass_job *rows = &job->rows;
    rows->most_groups = most_groups;
    rows->table.slots = pp_group_slots(most_groups);
    atomic_store(&rows->groups, 0);
    memset(rows->table.marks, 0, pp_divide_up(rows->count, MARK_BITS) * sizeof *rows->table.marks);
    pp_parallel(job->threads, rows->tasks, clear_task, rows);
    for (int pass = plan->has_float_sums ? PP_FIND_SCALES : PP_ADD_TERMS; pass <= PP_ADD_TERMS;
         pass++) {
        rows->pass = (enum pp_group_pass)pass;
        pp_parallel(job->threads, rows->tasks, pp_group_pass_task, rows);
        if (atomic_load(&rows->groups) > most_groups)
            return false;
    }
    return true;
}

static void rank_marks(const struct job *job)
{
    pp_u64 earlier = 0;
    for (size_t w = 0; w < pp_divide_up(job->rows.count, MARK_BITS); w++)
        if (job->rows.table.marks[w]) {
            job->numbers[w] = earlier;
            earlier += (unsigned)__builtin_popcount(job->rows.table.marks[w]);
        }
}

static pp_u64 marks_before(const struct job *job, pp_u64 row)
{
    const uint32_t earlier = job->rows.table.marks[row / MARK_BITS] & ((1U << row % MARK_BITS) - 1);
    return job->numbers[row / MARK_BITS] + (unsigned)__builtin_popcount(earlier);
}

PP_GENERIC void prefetch_first_row(const struct job *job, pp_u64 row)
{
    const struct pp_group_keys *keys = &job->rows.data->keys;
    __builtin_prefetch(job->rows.table.marks + row / MARK_BITS);
    __builtin_prefetch(job->numbers + row / MARK_BITS);
    for (const struct pp_key_part *part = keys->parts; part < keys->parts + keys->part_count;
         part++)
        if (part->out)
            __builtin_prefetch((const char *)part->in + row * part->step * part->bytes);
}

/* A group's first row and its outputs lie anywhere, so a few groups take each step together. */
static void write_groups_task(void *argument, size_t task, size_t thread)
{
    const struct job *job = argument;
    const struct pp_group_table *table = &job->rows.table;
    const size_t end = pp_part_begin(table->slots, job->rows.tasks, task + 1);
    (void)thread;
    for (size_t index = pp_part_begin(table->slots, job->rows.tasks, task); index < end;) {
        pp_u64 *entries[WRITE_BATCH];
        size_t count = 0;
        for (; index < end && count < WRITE_BATCH; index++)
            if (pp_entry_at(table, index)[PP_ENTRY_FIRST])
                entries[count++] = pp_entry_at(table, index);
        for (size_t e = 0; e < count; e++)
            prefetch_first_row(job, ~entries[e][PP_ENTRY_FIRST]);
        for (size_t e = 0; e < count; e++)
            entries[e][PP_ENTRY_NUMBER] = marks_before(job, ~entries[e][PP_ENTRY_FIRST]);
        for (size_t e = 0; e < count; e++)
            pp_write_group(job->rows.data, entries[e], entries[e][PP_ENTRY_NUMBER]);
    }
}

/* The inverse holds the indices of entries so far. */
static void write_inverse_task(void *argument, size_t task, size_t thread)
{
    const struct pp_group_pass_job *job = argument;
    const struct pp_group_table table = job->table;
    void *inverse = job->data->inverse_out;
    const unsigned bytes = job->data->index_bytes;
    const size_t end = pp_part_begin(job->count, job->tasks, task + 1);
    (void)thread;
    for (size_t row = pp_part_begin(job->count, job->tasks, task); row < end; row++)
        pp_set_item(inverse, bytes, row,
                    pp_entry_at(&table, pp_item_at(inverse, bytes, row))[PP_ENTRY_NUMBER]);
}

static parprim_status run(const struct pp_group_plan *plan, const struct pp_group_data *data,
                          size_t count, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    (void)stream;
    count = pp_host_count(&plan->base, count);
    *data->count_out = 0;
    if (count == 0)
        return PARPRIM_OK;

    char *workspace = pp_first_line(plan->base.workspace);
    const size_t threads =
        pp_min(pp_host_threads(plan->base.context, count, THREAD_ROWS), strategy->threads);
    const size_t limit = pp_min(plan->max_groups, count);
    struct job job = {
        .rows = {.data = data,
                 .table = {pp_part(workspace, strategy->entries),
                           pp_part(workspace, strategy->marks), .entry_words = plan->entry_words},
                 .count = count,
                 .tasks = pp_max(pp_clamp(count / THREAD_ROWS, 1, pp_tasks_for(threads)),
                                 pp_divide_up(count, PP_SUM_PIECE)),
                 .caches = workspace + strategy->caches,
                 .cache_groups = pp_min(strategy->cache_groups, pp_group_slots(limit))},
        .threads = threads,
        .numbers = pp_part(workspace, strategy->numbers)};

    for (size_t groups = plan->is_cramped ? CRAMPED_GROUPS : FIRST_GROUPS;
         !fill_table(plan, &job, pp_min(groups, limit)); groups *= GROWTH)
        if (groups >= limit) {
            pp_note_fault(plan->base.faults, PP_FAULT_GROUPS, plan->max_groups);
            return PARPRIM_OK;
        }
    *data->count_out = atomic_load(&job.rows.groups);
    rank_marks(&job);
    pp_parallel(threads, job.rows.tasks, write_groups_task, &job);
    if (data->inverse_out)
        pp_parallel(threads, job.rows.tasks, write_inverse_task, &job.rows);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_group(struct pp_group_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    const size_t slots = pp_group_slots(plan->max_groups);
    const size_t mark_words = pp_divide_up(base->max_count, MARK_BITS);
    size_t *bytes = &base->workspace_bytes;
    strategy->threads = pp_host_threads(base->context, base->max_count, THREAD_ROWS);
    strategy->cache_groups = pp_min(plan->is_cramped ? CRAMPED_GROUPS : CACHE_GROUPS, slots);
    strategy->entries = pp_add_part(bytes, slots * plan->entry_words * sizeof(pp_u64));
    strategy->marks = pp_add_part(bytes, mark_words * sizeof(uint32_t));
    strategy->numbers = pp_add_part(bytes, mark_words * sizeof(pp_u64));
    strategy->caches = pp_add_part(
        bytes, strategy->threads * pp_group_cache_bytes(strategy->cache_groups, plan->entry_words));
    *bytes += PP_LINE_BYTES;
    plan->run = run;
    pp_host_prepare(base, "group-by in one hash table, with a cache of hot keys for each thread",
                    strategy->threads);
    return PARPRIM_OK;
}
