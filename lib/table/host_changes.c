/* Changes to the CPU's hash table. Partitioning the keys takes the place of locks and atomics. A
 * big batch goes in rounds: threads copy their slices to a staging area in order of the region of
 * buckets that each key hashes to, then each takes a region and a share of the room that is left.
 * The few keys that would cross a region's end or exceed its share are done afterwards by one
 * thread. So the size is always exact, and never passes the capacity. */
#include "lib/table/host.h"

/* One call. Its batch is that of the present round. */
struct job {
    struct pp_host_table *state;
    size_t capacity;
    struct pp_change change;
    struct pp_batch batch;
    size_t slices;
    atomic_size_t room; /* that the regions have left over */
    atomic_bool overflowed;
};

static struct pp_batch slice_of(const struct job *job, struct pp_batch batch, size_t slice)
{
    const size_t begin = pp_part_begin(job->batch.count, job->slices, slice);
    return pp_cut_batch(job->state, batch, begin,
                        pp_part_begin(job->batch.count, job->slices, slice + 1) - begin);
}

static struct pp_batch staged_slice(const struct job *job, size_t slice)
{
    const struct pp_host_table *state = job->state;
    char *keys = state->buckets.lines + state->buckets.count * PP_LINE_BYTES;
    const bool has_values = job->batch.values || job->change.kind == PP_KEEP;
    char *values = has_values ? keys + state->stage_items * state->key_bytes : NULL;
    return slice_of(job, (struct pp_batch){keys, values, state->stage_items}, slice);
}

static uint32_t *bounds_of(struct pp_host_table *state, size_t slice)
{
    return state->offsets + slice * pp_offsets_per_slice(state->regions);
}

static uint32_t *deferred_of(struct pp_host_table *state, size_t slice)
{
    return bounds_of(state, slice) + state->regions + 1;
}

static void stage_slice(void *argument, size_t slice, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    struct pp_host_table *state = job->state;
    const struct pp_batch from = slice_of(job, job->batch, slice);
    const struct pp_batch to = staged_slice(job, slice);
    const size_t first = pp_part_begin(job->batch.count, job->slices, slice);
    state->probes->stage(&state->buckets, &from, first, state->regions, &to,
                         bounds_of(state, slice));
}

static void change_region(void *argument, size_t region, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    struct pp_host_table *state = job->state;
    const size_t room = job->capacity - state->size;
    struct pp_quota quota = {
        .end = state->buckets.count / state->regions * (region + 1),
        .room = room / state->regions + (region < room % state->regions),
        .table_full = room == 0,
    };
    for (size_t slice = 0; slice < job->slices; slice++) {
        const uint32_t *bounds = bounds_of(state, slice) + region;
        const struct pp_batch keys =
            pp_cut_batch(state, staged_slice(job, slice), bounds[0], bounds[1] - bounds[0]);
        deferred_of(state, slice)[region] =
            (uint32_t)state->probes->apply(&state->buckets, &job->change, &keys, &quota);
    }
    job->room += quota.room;
    if (quota.overflowed)
        job->overflowed = true;
}

/* A child forked in mid-change may hold keys that were never counted, and may erase them. */
static void set_room(const struct job *job, size_t room)
{
    job->state->size = job->capacity - pp_min(room, job->capacity);
}

static void change_alone(struct job *job, struct pp_batch batch)
{
    struct pp_host_table *state = job->state;
    struct pp_quota quota = {.room = job->capacity - state->size, .table_full = true};
    state->probes->apply(&state->buckets, &job->change, &batch, &quota);
    set_room(job, quota.room);
    if (quota.overflowed)
        job->overflowed = true;
}

static void change_together(struct job *job)
{
    struct pp_host_table *state = job->state;
    job->room = 0;
    pp_parallel(job->slices, job->slices, stage_slice, job);
    pp_parallel(state->regions, state->regions, change_region, job);
    set_room(job, job->room);
    for (size_t slice = 0; slice < job->slices; slice++)
        for (size_t region = 0; region < state->regions; region++) {
            const size_t begin = bounds_of(state, slice)[region];
            const size_t deferred = deferred_of(state, slice)[region];
            if (deferred > 0)
                change_alone(job, pp_cut_batch(state, staged_slice(job, slice), begin, deferred));
        }
}

static void change_in_rounds(void *argument, size_t task, size_t thread)
{
    (void)task;
    (void)thread;
    struct job *job = argument;
    const struct pp_host_table *state = job->state;
    const struct pp_batch whole = job->batch;
    const size_t round_items = state->regions > 1 ? state->stage_items : whole.count;
    for (size_t begin = 0; begin < whole.count; begin += round_items) {
        job->batch = pp_cut_batch(state, whole, begin, round_items);
        job->slices = pp_min(state->regions, job->batch.count / PP_TABLE_THREAD_KEYS);
        if (job->slices > 1)
            change_together(job);
        else
            change_alone(job, job->batch);
        if (job->change.values)
            job->change.values += job->batch.count * state->value_bytes;
        if (job->change.new_flags)
            job->change.new_flags += job->batch.count;
    }
}

/* Returns whether the table overflowed. */
static bool apply(parprim_table *table, struct pp_change change, const void *keys,
                  const void *values, size_t count)
{
    struct job job = {table->base.strategy, table->spec.capacity, change,
                      .batch = {(char *)keys, (char *)values, pp_host_count(&table->base, count)}};
    pp_parallel(1, 1, change_in_rounds, &job); /* as a task, for the floating-point mode */
    return job.overflowed;
}

static struct pp_change combining_change(const parprim_table *table, parprim_op op)
{
    const struct pp_number type = pp_number_of(table->spec.value);
    const bool is_float = type.format != PP_WHOLE;
    if (op == PARPRIM_SUM)
        return (struct pp_change){.kind = is_float ? PP_ADD_FLOAT : PP_ADD};
    return (struct pp_change){is_float ? PP_GREATEST_FLOAT : PP_GREATEST,
                              .order = pp_operand_order(type, op)};
}

parprim_status pp_host_table_update(parprim_table *table, const struct pp_table_batch *batch,
                                    void *stream)
{
    (void)stream;
    const struct pp_host_table *state = table->base.strategy;
    atomic_size_t next_id = state->size;
    struct pp_change change = {.kind = PP_ASSIGN};
    if (batch->rule == PP_RULE_COMBINE)
        change = combining_change(table, batch->op);
    else if (batch->rule == PP_RULE_ADD_ABSENT)
        change = (struct pp_change){PP_KEEP, .values = batch->values, batch->new_out};
    else if (batch->rule == PP_RULE_NUMBER)
        change = (struct pp_change){PP_NUMBER, .next_id = &next_id,
                                    pp_part(table->base.workspace, table->keys_by_id_at)};
    if (batch->new_out)
        memset(batch->new_out, 0, pp_host_count(&table->base, batch->count));
    if (apply(table, change, batch->keys, change.kind == PP_KEEP ? NULL : batch->values,
              batch->count))
        pp_note_fault(batch->overflow, PP_FAULT_OVERFLOW, table->spec.capacity);
    return PARPRIM_OK;
}

parprim_status pp_host_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream)
{
    (void)stream;
    apply(table, (struct pp_change){.kind = PP_ERASE}, keys, NULL, count);
    return PARPRIM_OK;
}
