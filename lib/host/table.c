/* Batches on the CPU's hash table, without locks or atomics. A big batch goes in rounds: threads
 * copy their slices to a staging area in order of the region of buckets that each key hashes to,
 * then each takes a region and a share of the room that is left. The few keys that would cross a
 * region's end or exceed its share are done afterwards by one thread. So the size is always exact,
 * and never passes the capacity. */
#include "lib/host/table.h"

#include "kernels/hash/mix.h"
#include "lib/host/machine.h"
#include "lib/table.h"
#include "lib/workspace.h"

/* The table's strategy. Its storage is the buckets, then the staged keys and values. */
struct state {
    const struct pp_table_probes *probes;
    size_t key_bytes;
    size_t value_bytes;
    size_t threads;
    size_t regions;
    size_t stage_items;
    struct pp_buckets buckets;
    struct pp_zero_entry zero;
    size_t size;
    uint32_t overflowed;
    /* For each slice of a round: where each region's keys begin, then how many it deferred. */
    uint32_t marks[];
};

/* One call. */
struct job {
    const parprim_table *table;
    struct state *state;
    struct pp_batch batch;
    struct pp_rule rule;
    uint8_t *found;
    size_t slices;
    atomic_size_t room; /* that the regions have left over */
    atomic_bool overflowed;
    size_t listed; /* guarded by the relay */
    struct pp_relay relay;
};

enum { CHUNK_BUCKETS = PP_CHUNK_BYTES / PP_LINE_BYTES };

static const uint64_t golden_fraction = 0x9E3779B97F4A7C15; /* 0.618 of 2^64 */

static struct job job_for(const parprim_table *table, const void *keys, const void *values,
                          size_t count)
{
    return (struct job){table, table->base.strategy,
                        .batch = {(char *)keys, (char *)values, count}};
}

static struct pp_batch cut(const struct state *state, struct pp_batch batch, size_t begin,
                           size_t count)
{
    return (struct pp_batch){
        batch.keys ? batch.keys + begin * state->key_bytes : NULL,
        batch.values ? batch.values + begin * pp_staged_bytes(state->value_bytes) : NULL,
        pp_min(count, batch.count - begin)};
}

static struct pp_batch slice_of(const struct job *job, struct pp_batch batch, size_t slice)
{
    const size_t begin = pp_part_begin(job->batch.count, job->slices, slice);
    return cut(job->state, batch, begin,
               pp_part_begin(job->batch.count, job->slices, slice + 1) - begin);
}

static struct pp_batch staged_slice(const struct job *job, size_t slice)
{
    const struct state *state = job->state;
    char *keys = state->buckets.lines + state->buckets.count * PP_LINE_BYTES;
    const bool has_values = job->batch.values || job->rule.change == PP_KEEP;
    char *values = has_values ? keys + state->stage_items * state->key_bytes : NULL;
    return slice_of(job, (struct pp_batch){keys, values, state->stage_items}, slice);
}

static size_t marks_per_slice(size_t regions)
{
    return 2 * regions + 1;
}

static uint32_t *bounds_of(struct state *state, size_t slice)
{
    return state->marks + slice * marks_per_slice(state->regions);
}

static uint32_t *deferred_of(struct state *state, size_t slice)
{
    return bounds_of(state, slice) + state->regions + 1;
}

static void stage_slice(void *argument, size_t slice, size_t lane)
{
    (void)lane;
    const struct job *job = argument;
    struct state *state = job->state;
    const struct pp_batch from = slice_of(job, job->batch, slice);
    const struct pp_batch to = staged_slice(job, slice);
    const size_t first = pp_part_begin(job->batch.count, job->slices, slice);
    state->probes->stage(&state->buckets, &from, first, state->regions, &to,
                         bounds_of(state, slice));
}

static void change_region(void *argument, size_t region, size_t lane)
{
    (void)lane;
    struct job *job = argument;
    struct state *state = job->state;
    const size_t room = job->table->spec.capacity - state->size;
    struct pp_claim claim = {
        .end = state->buckets.count / state->regions * (region + 1),
        .room = room / state->regions + (region < room % state->regions),
        .table_full = room == 0,
    };
    for (size_t slice = 0; slice < job->slices; slice++) {
        const uint32_t *bounds = bounds_of(state, slice) + region;
        const struct pp_batch keys =
            cut(state, staged_slice(job, slice), bounds[0], bounds[1] - bounds[0]);
        deferred_of(state, slice)[region] =
            (uint32_t)state->probes->change(&state->buckets, &job->rule, &keys, &claim);
    }
    job->room += claim.room;
    if (claim.overflowed)
        job->overflowed = true;
}

/* A child forked in mid-change may hold keys that were never counted, and may erase them. */
static void set_room(const struct job *job, size_t room)
{
    job->state->size = job->table->spec.capacity - pp_min(room, job->table->spec.capacity);
}

static void change_alone(const struct job *job, struct pp_batch batch)
{
    struct state *state = job->state;
    struct pp_claim claim = {.room = job->table->spec.capacity - state->size, .table_full = true};
    state->probes->change(&state->buckets, &job->rule, &batch, &claim);
    set_room(job, claim.room);
    state->overflowed |= claim.overflowed;
}

static void change_together(struct job *job)
{
    struct state *state = job->state;
    job->room = 0;
    pp_parallel(job->slices, job->slices, stage_slice, job);
    pp_parallel(state->regions, state->regions, change_region, job);
    set_room(job, job->room);
    state->overflowed |= job->overflowed;
    for (size_t slice = 0; slice < job->slices; slice++)
        for (size_t region = 0; region < state->regions; region++) {
            const size_t begin = bounds_of(state, slice)[region];
            const size_t deferred = deferred_of(state, slice)[region];
            if (deferred > 0)
                change_alone(job, cut(state, staged_slice(job, slice), begin, deferred));
        }
}

static void change_in_rounds(void *argument, size_t task, size_t lane)
{
    (void)task;
    (void)lane;
    struct job *job = argument;
    const struct state *state = job->state;
    const struct pp_batch whole = job->batch;
    const size_t round_items = state->regions > 1 ? state->stage_items : whole.count;
    for (size_t begin = 0; begin < whole.count; begin += round_items) {
        job->batch = cut(state, whole, begin, round_items);
        job->slices = pp_min(state->regions, job->batch.count / PP_TABLE_THREAD_KEYS);
        if (job->slices > 1)
            change_together(job);
        else
            change_alone(job, job->batch);
        if (job->rule.values)
            job->rule.values += job->batch.count * state->value_bytes;
        if (job->rule.new_flags)
            job->rule.new_flags += job->batch.count;
    }
}

static parprim_status change(parprim_table *table, struct pp_rule rule, const void *keys,
                             const void *values, size_t count)
{
    struct job job = job_for(table, keys, values, pp_host_count(&table->base, count));
    job.rule = rule;
    pp_parallel(1, 1, change_in_rounds, &job); /* as a task, for the floating-point mode */
    return PARPRIM_OK;
}

static struct pp_rule combining_rule(const parprim_table *table, parprim_op op)
{
    const struct pp_type_info *type = &pp_types[table->spec.value];
    struct pp_rule rule = {type->is_float ? PP_ADD_FLOAT : PP_ADD,
                           pp_order_flip(type->bytes, type->is_signed, op == PARPRIM_MAX),
                           .infinity = type->infinity};
    if (op != PARPRIM_SUM)
        rule.change = type->is_float ? PP_LEAST_FLOAT : PP_LEAST;
    return rule;
}

static parprim_status update(parprim_table *table, const struct pp_table_batch *batch, void *stream)
{
    (void)stream;
    const struct state *state = table->base.strategy;
    atomic_size_t next_id = state->size;
    struct pp_rule rule = {.change = PP_ASSIGN};
    if (batch->rule == PP_RULE_COMBINE)
        rule = combining_rule(table, batch->op);
    else if (batch->rule == PP_RULE_ADD_ABSENT)
        rule = (struct pp_rule){PP_KEEP, .values = batch->values, batch->new_out};
    else if (batch->rule == PP_RULE_NUMBER)
        rule = (struct pp_rule){PP_NUMBER, .next_id = &next_id,
                                pp_part(table->base.workspace, table->keys_by_id_at)};
    if (batch->new_out)
        memset(batch->new_out, 0, pp_host_count(&table->base, batch->count));
    return change(table, rule, batch->keys, rule.change == PP_KEEP ? NULL : batch->values,
                  batch->count);
}

static parprim_status erase(parprim_table *table, const void *keys, size_t count, void *stream)
{
    (void)stream;
    return change(table, (struct pp_rule){.change = PP_ERASE}, keys, NULL, count);
}

static void find_chunk(void *argument, size_t chunk, size_t lane)
{
    (void)lane;
    const struct job *job = argument;
    const size_t begin = chunk * PP_TABLE_THREAD_KEYS;
    const struct pp_batch keys = cut(job->state, job->batch, begin, PP_TABLE_THREAD_KEYS);
    job->state->probes->find(&job->state->buckets, &keys, job->found ? job->found + begin : NULL);
}

static parprim_status find(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream)
{
    (void)stream;
    count = pp_host_count(&table->base, count);
    struct job job = job_for(table, keys, values_out, count);
    job.found = found_out;
    pp_parallel(pp_clamp(count / PP_TABLE_THREAD_KEYS, 1, job.state->threads),
                pp_divide_up(count, PP_TABLE_THREAD_KEYS), find_chunk, &job);
    return PARPRIM_OK;
}

static void for_each_chunk_of_buckets(struct job *job, pp_task *task)
{
    const size_t count = job->state->buckets.count;
    const size_t threads =
        pp_clamp(count * PP_LINE_BYTES / PP_THREAD_BYTES, 1, job->state->threads);
    pp_parallel(threads, pp_divide_up(count, CHUNK_BUCKETS), task, job);
}

static size_t buckets_in_chunk(const struct state *state, size_t chunk)
{
    return pp_min(CHUNK_BUCKETS, state->buckets.count - chunk * CHUNK_BUCKETS);
}

static void clear_chunk(void *argument, size_t chunk, size_t lane)
{
    (void)lane;
    const struct state *state = ((const struct job *)argument)->state;
    memset(state->buckets.lines + chunk * PP_CHUNK_BYTES, 0,
           buckets_in_chunk(state, chunk) * PP_LINE_BYTES);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    (void)stream;
    struct job job = job_for(table, NULL, NULL, 0);
    struct state *state = job.state;
    state->buckets.lines = table->base.workspace;
    state->zero.present = false;
    state->size = 0;
    state->overflowed = false;
    for_each_chunk_of_buckets(&job, clear_chunk);
    return PARPRIM_OK;
}

static size_t multiply_modulo(size_t a, size_t b, size_t modulus)
{
    size_t product = 0;
    for (; b > 0; b /= 2, a = a * 2 % modulus)
        product = (product + b % 2 * a) % modulus;
    return product;
}

static void list_chunk(void *argument, size_t chunk, size_t lane)
{
    (void)lane;
    struct job *job = argument;
    const struct state *state = job->state;
    const size_t first =
        multiply_modulo(state->buckets.stride, chunk * CHUNK_BUCKETS, state->buckets.count);
    const size_t buckets = buckets_in_chunk(state, chunk);
    const size_t count =
        state->probes->list(&state->buckets, first, buckets, &(struct pp_batch){0});
    pp_relay_await(&job->relay, chunk);
    const size_t begin = job->listed;
    job->listed += count;
    pp_relay_pass(&job->relay);
    if (begin < job->batch.count) {
        const struct pp_batch to = cut(state, job->batch, begin, count);
        state->probes->list(&state->buckets, first, buckets, &to);
    }
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    (void)stream;
    struct job job = job_for(table, keys_out, values_out, out_capacity);
    const struct state *state = job.state;
    if (count_out)
        *count_out = state->size;
    if (out_capacity == 0 || (!keys_out && !values_out))
        return PARPRIM_OK;
    job.listed = state->zero.present;
    if (state->zero.present && keys_out)
        memset(keys_out, 0, state->key_bytes);
    if (state->zero.present && values_out)
        memcpy(values_out, &state->zero.value, state->value_bytes);
    for_each_chunk_of_buckets(&job, list_chunk);
    return PARPRIM_OK;
}

static parprim_status get_size(parprim_table *table, size_t *size, bool *overflowed, void *stream)
{
    (void)stream;
    struct state *state = table->base.strategy;
    *size = state->size;
    *overflowed = state->overflowed;
    return PARPRIM_OK;
}

static uint32_t *overflow_mark(const parprim_table *table)
{
    return &((struct state *)table->base.strategy)->overflowed;
}

/* Entries are listed so that every stretch of the list is spread evenly over the table. In bucket
 * order, a caller who erases the first entries and adds new keys would empty one end and jam the
 * other. A stride does that if Euclid's algorithm ends at 1 and meets only small quotients. */
static size_t even_stride(size_t count)
{
    for (size_t attempt = 0;; attempt++) {
        const size_t stride = (pp_scale(golden_fraction, count) + attempt) % count;
        size_t a = count;
        size_t b = stride;
        while (b > 0 && a / b <= PP_TABLE_STRIDE_QUOTIENT + attempt / 16) {
            const size_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return stride;
    }
}

/* Keys that collide in one table do not in the next. */
static uint64_t next_seed(void)
{
    static atomic_size_t tables;
    return (uint64_t)++tables * golden_fraction;
}

/* The storage beyond the promised slots pays for staging, and the rest of it lowers the load. */
static struct state lay_out(const parprim_table *table)
{
    struct state state = {
        .key_bytes = table->key_bytes, .value_bytes = table->value_bytes, .threads = 1};
    const size_t entry_bytes = state.key_bytes + state.value_bytes;
    const size_t percent = pp_divide_up(table->slots * entry_bytes, 100);
    if (table->slots >= PP_TABLE_THREADED_SLOTS)
        state.threads = pp_host_threads(table->base.context, PP_MAX_THREADS, 1);

    const size_t stage_bytes = pp_min(PP_TABLE_MIN_STAGE_BYTES + percent * PP_TABLE_STAGE_PERCENT,
                                      state.threads * PP_TABLE_STAGE_BYTES_PER_THREAD);
    const size_t stage_items = stage_bytes / (state.key_bytes + pp_staged_bytes(state.value_bytes));
    state.regions = pp_clamp(stage_items / PP_TABLE_THREAD_KEYS, 1,
                             pp_min(state.threads, PP_TABLE_MAX_REGIONS));
    size_t bucket_bytes = percent * PP_TABLE_STORAGE_PERCENT;
    if (state.regions > 1) {
        state.stage_items = pp_round_up(stage_items, PP_LINE_BYTES);
        bucket_bytes -= stage_bytes - PP_TABLE_MIN_STAGE_BYTES;
    }
    state.buckets.count = pp_round_up(bucket_bytes / PP_LINE_BYTES + 1, state.regions);
    return state;
}

parprim_status pp_host_plan_table(parprim_table *table)
{
    static const struct pp_table_ops ops = {update,  find,     erase,        clear,
                                            entries, get_size, overflow_mark};
    const struct state layout = lay_out(table);
    const size_t marks = layout.regions * marks_per_slice(layout.regions);
    PP_TRY(pp_new_strategy(&table->base.strategy, sizeof layout + marks * sizeof *layout.marks));
    struct state *state = table->base.strategy;
    *state = layout;
    state->probes = pp_table_probes_for(state->key_bytes, state->value_bytes);
    state->buckets.stride = even_stride(state->buckets.count);
    state->buckets.seed = next_seed() ^ pp_salt(table->spec.seed);
    state->buckets.zero = &state->zero;

    pp_pool_prepare(state->threads);
    table->ops = &ops;
    pp_add_part(&table->base.workspace_bytes,
                state->buckets.count * PP_LINE_BYTES +
                    state->stage_items * (state->key_bytes + pp_staged_bytes(state->value_bytes)));
    return PARPRIM_OK;
}
