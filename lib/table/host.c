/* The CPU's hash table: its storage, and the calls that only read it or clear it. */
#include "lib/table/host.h"

#include "lib/table/spread.h"

/* One call. For a find, `batch` has the queries and receives the values. For a listing it receives
 * the entries. */
struct job {
    struct pp_host_table *state;
    struct pp_batch batch;
    uint8_t *found;
    size_t listed; /* guarded by the lock */
    struct pp_ticket_lock lock;
};

enum { CHUNK_BUCKETS = PP_CHUNK_BYTES / PP_LINE_BYTES };

static struct job job_for(const parprim_table *table, const void *keys, const void *values,
                          size_t count)
{
    return (struct job){table->base.strategy, .batch = {(char *)keys, (char *)values, count}};
}

static void find_chunk(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    const size_t begin = chunk * PP_TABLE_THREAD_KEYS;
    const struct pp_batch keys = pp_cut_batch(job->state, job->batch, begin, PP_TABLE_THREAD_KEYS);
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

static size_t buckets_in_chunk(const struct pp_host_table *state, size_t chunk)
{
    return pp_min(CHUNK_BUCKETS, state->buckets.count - chunk * CHUNK_BUCKETS);
}

static void clear_chunk(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    const struct pp_host_table *state = ((const struct job *)argument)->state;
    memset(state->buckets.lines + chunk * PP_CHUNK_BYTES, 0,
           buckets_in_chunk(state, chunk) * PP_LINE_BYTES);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    (void)stream;
    struct job job = job_for(table, NULL, NULL, 0);
    struct pp_host_table *state = job.state;
    state->buckets.lines = table->base.workspace;
    state->zero.present = false;
    state->size = 0;
    state->unfinished_changes = 0;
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

static void list_chunk(void *argument, size_t chunk, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    const struct pp_host_table *state = job->state;
    const size_t first =
        multiply_modulo(state->buckets.stride, chunk * CHUNK_BUCKETS, state->buckets.count);
    const size_t buckets = buckets_in_chunk(state, chunk);
    const size_t count =
        state->probes->list(&state->buckets, first, buckets, &(struct pp_batch){0});
    pp_ticket_wait(&job->lock, chunk);
    const size_t begin = job->listed;
    job->listed += count;
    pp_ticket_release(&job->lock);
    if (begin < job->batch.count) {
        const struct pp_batch to = pp_cut_batch(state, job->batch, begin, count);
        state->probes->list(&state->buckets, first, buckets, &to);
    }
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    (void)stream;
    struct job job = job_for(table, keys_out, values_out, out_capacity);
    const struct pp_host_table *state = job.state;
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

static const uint64_t *size_word(const parprim_table *table)
{
    return &((const struct pp_host_table *)table->base.strategy)->size;
}

/* The storage beyond the promised slots pays for staging, and the rest of it lowers the load. */
static struct pp_host_table lay_out(const parprim_table *table)
{
    struct pp_host_table state = {.key_bytes = table->key_bytes,
                                  .value_bytes = table->value_bytes,
                                  .threads =
                                      pp_host_threads(table->base.context, PP_MAX_THREADS, 1)};
    const size_t entry_bytes = state.key_bytes + state.value_bytes;
    const size_t percent = pp_divide_up(table->slots * entry_bytes, 100);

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

static size_t scratch_bytes(const parprim_table *table)
{
    const struct pp_host_table *state = table->base.strategy;
    const size_t item_bytes = state->key_bytes + pp_staged_bytes(state->value_bytes) +
                              (table->spec.kind == PP_IDS ? sizeof(void *) : 0);
    return pp_max(state->stage_items * item_bytes,
                  pp_types[table->spec.value].is_float ? pp_host_table_sum_bytes(table) : 0);
}

parprim_status pp_host_plan_table(parprim_table *table)
{
    static const struct pp_table_ops ops = {
        .update = pp_host_table_update,
        .find = find,
        .erase = pp_host_table_erase,
        .clear = clear,
        .entries = entries,
        .size_word = size_word,
    };
    const struct pp_host_table layout = lay_out(table);
    const size_t offsets = layout.regions * pp_offsets_per_slice(layout.regions);
    PP_TRY(
        pp_new_strategy(&table->base.strategy, sizeof layout + offsets * sizeof *layout.offsets));
    struct pp_host_table *state = table->base.strategy;
    *state = layout;
    state->probes = pp_table_probes_for(state->key_bytes, state->value_bytes);
    state->buckets.stride = pp_even_stride(state->buckets.count);
    state->buckets.seed = pp_next_salt(table->spec.seed);
    state->buckets.zero = &state->zero;

    pp_pool_prepare(state->threads);
    table->ops = &ops;
    table->scratch_bytes = scratch_bytes(table);
    pp_add_part(&table->base.workspace_bytes, state->buckets.count * PP_LINE_BYTES);
    return PARPRIM_OK;
}
