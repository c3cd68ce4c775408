/* Changes to the CPU's hash table. Partitioning the keys takes the place of locks and atomics. A
 * big batch goes in rounds: threads copy their slices to a staging area in order of the region of
 * buckets that each key hashes to, then each takes a region and a share of the room that is left.
 * The few keys that would cross a region's end or exceed its share are done afterwards by one
 * thread. So the size is always exact, and never passes the capacity.
 *
 * A few hot keys would leave most regions idle. So threads first try to *condense* chunks of the
 * batch to their distinct keys, and take turns to apply those. Either way, each key's items meet
 * the table in the order of the batch, which is what numbers ids by first appearance. */
#include "lib/table/host.h"

/* One call. Its change and batch are those of the present round. */
struct job {
    struct pp_host_table *state;
    size_t capacity;
    char *scratch;
    struct pp_change change;
    struct pp_batch batch;
    size_t slices;
    atomic_size_t room; /* that the regions have left over */
    atomic_bool overflowed;

    struct pp_ticket_lock lock;
    size_t condensed;     /* the items that are done; guarded by the lock */
    atomic_bool is_mixed; /* a chunk had too many keys to condense */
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
    char *keys = job->scratch;
    const bool has_values = job->batch.values || pp_goes_by_position(job->change.kind);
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
    if (job->change.new_cells)
        memset((void *)(job->change.new_cells + first), 0, from.count * sizeof(void *));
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

static void change_alone(struct job *job, struct pp_change change, struct pp_batch batch)
{
    struct pp_host_table *state = job->state;
    struct pp_quota quota = {.room = job->capacity - state->size, .table_full = true};
    state->probes->apply(&state->buckets, &change, &batch, &quota);
    set_room(job, quota.room);
    if (quota.overflowed)
        job->overflowed = true;
}

/* Gives the slice's new keys their ids, after those of the earlier slices. */
static void number_slice(void *argument, size_t slice, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    const struct pp_host_table *state = job->state;
    const size_t begin = pp_part_begin(job->batch.count, job->slices, slice);
    const size_t end = pp_part_begin(job->batch.count, job->slices, slice + 1);
    void **cells = job->change.new_cells;
    size_t new_keys = 0;
    for (size_t i = begin; i < end; i++)
        new_keys += cells[i] != NULL;

    pp_ticket_wait(&job->lock, slice);
    size_t id = *job->change.next_id;
    *job->change.next_id += new_keys;
    pp_ticket_release(&job->lock);

    for (size_t i = begin; i < end; i++) {
        if (!cells[i])
            continue;
        pp_store(cells[i], 0, state->value_bytes, id);
        pp_store(job->change.keys_by_id, id++, state->key_bytes,
                 pp_load(job->batch.keys, i, state->key_bytes));
    }
}

static void change_deferred(struct job *job)
{
    struct pp_host_table *state = job->state;
    for (size_t slice = 0; slice < job->slices; slice++)
        for (size_t region = 0; region < state->regions; region++) {
            const size_t begin = bounds_of(state, slice)[region];
            const size_t deferred = deferred_of(state, slice)[region];
            if (deferred > 0)
                change_alone(job, job->change,
                             pp_cut_batch(state, staged_slice(job, slice), begin, deferred));
        }
}

static void change_by_regions(struct job *job)
{
    struct pp_host_table *state = job->state;
    const size_t staged_bytes = state->stage_items * (state->key_bytes + state->value_bytes);
    if (job->change.kind == PP_NUMBER)
        job->change.new_cells = (void **)pp_part(job->scratch, staged_bytes);
    job->room = 0;
    pp_parallel(job->slices, job->slices, stage_slice, job);
    pp_parallel(state->regions, state->regions, change_region, job);
    set_room(job, job->room);
    change_deferred(job);
    if (job->change.kind == PP_NUMBER)
        pp_parallel(job->slices, job->slices, number_slice, job);
}

/* The change for the items from `begin` on. */
static struct pp_change change_from(const struct pp_host_table *state, struct pp_change change,
                                    size_t begin)
{
    if (change.values)
        change.values += begin * state->value_bytes;
    if (change.new_flags)
        change.new_flags += begin;
    return change;
}

/* A chunk is applied only if all before it were, to their ends. */
static void condense_chunk(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    const struct pp_host_table *state = job->state;
    const size_t begin = chunk * PP_TABLE_CHUNK_ITEMS;
    const struct pp_batch items = pp_cut_batch(state, job->batch, begin, PP_TABLE_CHUNK_ITEMS);
    const struct pp_change change = change_from(state, job->change, begin);
    uint64_t keys[PP_TABLE_HOT_KEYS], values[PP_TABLE_HOT_KEYS];
    struct pp_batch distinct = {(char *)keys, (char *)values, 0};
    const size_t taken =
        job->is_mixed ? 0 : state->probes->condense(&state->buckets, &change, &items, &distinct);
    if (taken < items.count)
        job->is_mixed = true;

    pp_ticket_wait(&job->lock, chunk);
    if (job->condensed == begin) {
        change_alone(job, change, distinct);
        job->condensed += taken;
    }
    pp_ticket_release(&job->lock);
}

static void start_round(struct job *job, struct pp_change change, struct pp_batch whole,
                        size_t begin, size_t count)
{
    job->change = change_from(job->state, change, begin);
    job->batch = pp_cut_batch(job->state, whole, begin, count);
    job->lock = (struct pp_ticket_lock){0};
}

/* Returns how many of the round's items it did. */
static size_t change_condensed(struct job *job)
{
    const size_t chunks = pp_divide_up(job->batch.count, PP_TABLE_CHUNK_ITEMS);
    job->condensed = 0;
    job->is_mixed = false;
    if (job->state->threads > 1 && job->batch.count / PP_TABLE_CHUNK_ITEMS > 1)
        pp_parallel(job->state->threads, chunks, condense_chunk, job);
    return job->condensed;
}

/* Each stretch of the batch is condensed as far as that goes, and the rest of it is staged. */
static void change_all(struct job *job, struct pp_change change, struct pp_batch whole)
{
    const struct pp_host_table *state = job->state;
    const size_t stretch = pp_tasks_for(state->threads) * PP_TABLE_CHUNK_ITEMS;
    const size_t round_items = state->regions > 1 ? state->stage_items : stretch;
    for (size_t begin = 0; begin < whole.count;) {
        const size_t end = pp_min(begin + stretch, whole.count);
        start_round(job, change, whole, begin, stretch);
        for (begin += change_condensed(job); begin < end; begin += job->batch.count) {
            start_round(job, change, whole, begin, round_items);
            job->slices = pp_min(state->regions, job->batch.count / PP_TABLE_THREAD_KEYS);
            if (job->slices > 1)
                change_by_regions(job);
            else
                change_alone(job, job->change, job->batch);
        }
    }
}

/* Returns whether the table overflowed. */
static bool apply(parprim_table *table, struct pp_change change, struct pp_batch batch)
{
    struct job job = {table->base.strategy, table->spec.capacity, .scratch = table->scratch};
    if (pp_goes_by_position(change.kind))
        batch.values = NULL;
    job.state->unfinished_changes++;
    change_all(&job, change, batch);
    job.state->unfinished_changes--;
    return job.overflowed;
}

static bool sums_floats(const parprim_table *table, const struct pp_table_batch *batch)
{
    return batch->rule == PP_RULE_COMBINE && batch->op == PARPRIM_SUM &&
           pp_types[table->spec.value].is_float;
}

/* A float sum first only adds the absent keys, with the value +0. */
static struct pp_change change_for(const parprim_table *table, const struct pp_table_batch *batch)
{
    const struct pp_number type = pp_number_of(table->spec.value);
    if (batch->rule == PP_RULE_ASSIGN)
        return (struct pp_change){.kind = PP_ASSIGN};
    if (batch->rule == PP_RULE_ADD_ABSENT)
        return (struct pp_change){PP_KEEP, .values = batch->values, batch->new_out};
    if (batch->rule == PP_RULE_NUMBER)
        return (struct pp_change){
            PP_NUMBER, .keys_by_id = pp_part(table->base.workspace, table->keys_by_id_at)};
    if (batch->op == PARPRIM_SUM)
        return (struct pp_change){.kind = sums_floats(table, batch) ? PP_KEEP : PP_ADD};
    return (struct pp_change){type.format != PP_WHOLE ? PP_GREATEST_FLOAT : PP_GREATEST,
                              .order = pp_operand_order(type, batch->op)};
}

parprim_status pp_host_table_update(parprim_table *table, const struct pp_table_batch *batch,
                                    void *stream)
{
    (void)stream;
    const struct pp_host_table *state = table->base.strategy;
    const struct pp_batch items = {(char *)batch->keys, (char *)batch->values,
                                   pp_host_count(&table->base, batch->count)};
    size_t next_id = state->size;
    struct pp_change change = change_for(table, batch);
    change.next_id = &next_id;
    if (batch->new_out)
        memset(batch->new_out, 0, items.count);
    if (apply(table, change, items))
        pp_note_fault(batch->overflow, PP_FAULT_OVERFLOW, table->spec.capacity);
    if (sums_floats(table, batch))
        pp_host_table_sum(table, items);
    return PARPRIM_OK;
}

parprim_status pp_host_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream)
{
    (void)stream;
    apply(table, (struct pp_change){.kind = PP_ERASE},
          (struct pp_batch){(char *)keys, NULL, pp_host_count(&table->base, count)});
    return PARPRIM_OK;
}
