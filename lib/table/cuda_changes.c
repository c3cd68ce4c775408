/* Batches that change a table on the GPU: the order of their launches. */
#include "lib/table/cuda.h"

#include "lib/items/sums.h"

enum { ACCUMULATOR_BYTES_PER_KEY = 16, NUMBERED_PER_KEY = 4, LEAST_CACHE_ENTRIES = 64 };

static const struct pp_table_strategy *strategy_of(const parprim_table *table)
{
    return table->base.strategy;
}

static size_t accumulator_bytes(const parprim_table *table)
{
    return (1 + PP_TABLE_TOTAL_WORDS(table->value_bytes)) * sizeof(pp_u64);
}

static void plan_accumulators(parprim_table *table)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    const size_t bytes = accumulator_bytes(table);
    strategy->pool_bytes +=
        pp_min(strategy->slots * bytes, pp_max(strategy->tuning->least_accumulators * bytes,
                                               table->spec.capacity * ACCUMULATOR_BYTES_PER_KEY));
}

/* 32-bit marks must stay above the ids. */
static void plan_numbering(parprim_table *table)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    size_t count = pp_clamp(NUMBERED_PER_KEY * table->spec.capacity,
                            strategy->tuning->least_numbered, PP_TABLE_MOST_NUMBERED);
    if (table->value_bytes == 4)
        count = pp_min(count, UINT32_MAX - table->spec.capacity + 1);
    const size_t words = pp_divide_up(count, PP_TABLE_WORD_ITEMS);
    strategy->most_numbered = count;
    strategy->bits_at = pp_add_part(&table->scratch_bytes, words * (PP_TABLE_WORD_ITEMS / 8));
    strategy->before_word_at = pp_add_part(&table->scratch_bytes, words * sizeof(uint32_t));
    strategy->in_span_at = pp_add_part(&table->scratch_bytes,
                                       pp_divide_up(count, PP_TABLE_SPAN_ITEMS) * sizeof(uint32_t));
}

parprim_status pp_table_plan_changes(parprim_table *table, const struct pp_table_kernels *kernels)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    const parprim_plan *base = &table->base;
    const unsigned threads = PP_TABLE_MOST_THREADS;
    const size_t cache_bytes = strategy->tuning->cache_bytes;
    for (size_t pace = 0; pace < PP_TABLE_PACES; pace++) {
        PP_TRY(pp_kernel_load(&strategy->assign[pace], base, kernels->assign[pace], threads,
                              cache_bytes));
        if (table->spec.kind != PP_SET)
            PP_TRY(pp_kernel_load(&strategy->combine[pace], base, kernels->combine[pace], threads,
                                  cache_bytes));
    }
    if (pp_table_has_floats(table)) {
        plan_accumulators(table);
        PP_TRY(pp_kernel_load(&strategy->sum_floats, base, kernels->sum_floats, threads,
                              strategy->tuning->float_cache_bytes));
    }
    if (table->spec.kind == PP_IDS) {
        plan_numbering(table);
        return pp_kernel_load(&strategy->number, base, kernels->number, threads, 0);
    }
    PP_TRY(pp_kernel_load(&strategy->erase, base, kernels->erase, threads, 0));
    return pp_kernel_load(&strategy->purge, base, kernels->purge, PP_TABLE_REGION_THREADS,
                          strategy->region_bytes);
}

/* A short batch gets small blocks, so that it spreads over the multiprocessors, and a cache that is
 * quick to clear. The cache holds `cached_bytes` beside each key. */
static parprim_status launch_direct(const parprim_table *table, struct pp_kernel kernel,
                                    enum pp_table_pace pace, size_t cached_bytes,
                                    struct pp_table_arguments *batch, void *stream)
{
    const size_t count = batch->count.limit, entry_bytes = table->key_bytes + cached_bytes;
    const size_t block_items = pp_divide_up(count, kernel.resident_blocks);
    size_t least_threads = PP_TABLE_LEAST_THREADS;
    if (PP_TABLE_CROWDING_ITEMS * table->spec.capacity <= count)
        least_threads = pp_clamp(pp_round_up(count / PP_TABLE_CROWDED_BLOCKS, PP_WARP_THREADS),
                                 least_threads, kernel.threads);
    kernel.threads =
        (unsigned)pp_clamp(pp_round_up(pp_threads_for(table, pace, block_items), PP_WARP_THREADS),
                           least_threads, kernel.threads);
    const size_t most_entries = cached_bytes ? SIZE_MAX : PP_TABLE_CACHED_KEYS_ALONE;
    const size_t wanted =
        pp_min(pp_min(PP_TABLE_CACHE_PER_ITEM * pp_max(block_items, kernel.threads),
                      PP_TABLE_CACHE_PER_KEY * table->spec.capacity),
               most_entries);
    size_t entries = LEAST_CACHE_ENTRIES;
    while (entries < wanted && 2 * entries * entry_bytes <= kernel.shared_bytes)
        entries *= 2;
    batch->cache_entries = (uint32_t)entries;
    kernel.shared_bytes = pp_min(kernel.shared_bytes, entries * entry_bytes);
    return pp_table_launch(&kernel, pp_threads_for(table, pace, count), batch, stream);
}

static parprim_status update_directly(const parprim_table *table, struct pp_table_arguments batch,
                                      enum pp_table_update update, void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const bool combines = update >= PP_TABLE_ADD_INTEGER;
    const struct pp_kernel *instances = combines ? strategy->combine : strategy->assign;
    const enum pp_table_pace pace = pp_pace_for(instances, batch.count.limit);
    batch.update = update;
    return launch_direct(table, instances[pace], pace,
                         combines ? table->value_bytes + sizeof(void *) : 0, &batch, stream);
}

/* The parts are equal. The device may find that the first can take all keys; the others then end at
 * once. */
static parprim_status sum_floats(const parprim_table *table, struct pp_table_arguments batch,
                                 void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const size_t all_parts =
        pp_divide_up(strategy->slots, strategy->pool_bytes / accumulator_bytes(table));
    const size_t accumulators = pp_divide_up(strategy->slots, all_parts);
    const size_t parts = 2 * batch.count.limit <= accumulators ? 1 : all_parts;
    batch.accumulators =
        (struct pp_table_accumulators){pp_part(table->scratch, strategy->pool_at), accumulators};
    batch.phase = PP_TABLE_FIND_EXTREMES;
    PP_TRY(launch_direct(table, strategy->sum_floats, PP_TABLE_MANY_ITEMS, 0, &batch, stream));
    for (batch.part = 0; batch.part < parts; batch.part++) {
        batch.phase = PP_TABLE_FIND_SCALES;
        PP_TRY(launch_direct(table, strategy->sum_floats, PP_TABLE_MANY_ITEMS, sizeof(uint32_t),
                             &batch, stream));
        batch.phase = PP_TABLE_ADD_TERMS;
        PP_TRY(launch_direct(table, strategy->sum_floats, PP_TABLE_MANY_ITEMS, pp_sum_bytes(table),
                             &batch, stream));
        batch.phase = PP_TABLE_ROUND_SUMS;
        PP_TRY(pp_table_launch(&strategy->sum_floats, pp_min(8 * batch.count.limit, accumulators),
                               &batch, stream));
    }
    return PARPRIM_OK;
}

/* An empty slot's value is 0, which only a sum can start from. For MIN and MAX a first launch gives
 * each new key one of its values. */
static parprim_status change_directly(const parprim_table *table, struct pp_table_arguments batch,
                                      void *stream)
{
    if (batch.update == PP_TABLE_ERASE)
        return launch_direct(table, strategy_of(table)->erase, PP_TABLE_ONE_ITEM, 0, &batch,
                             stream);
    if (batch.update == PP_TABLE_ADD_FLOAT) {
        PP_TRY(update_directly(table, batch, PP_TABLE_ADD_KEY, stream));
        return sum_floats(table, batch, stream);
    }
    if (batch.update == PP_TABLE_KEEP_GREATEST)
        PP_TRY(update_directly(table, batch, PP_TABLE_ASSIGN_IF_NEW, stream));
    return update_directly(table, batch, batch.update, stream);
}

static void *advanced(const void *array, size_t bytes)
{
    return array ? (char *)array + bytes : NULL;
}

/* Cuts up to `count` items off the front of `rest`. */
static struct pp_table_arguments take_chunk(const parprim_table *table,
                                            struct pp_table_arguments *rest, size_t count)
{
    struct pp_table_arguments chunk = *rest;
    chunk.count.limit = count = pp_min(count, rest->count.limit);
    rest->keys = advanced(rest->keys, count * table->key_bytes);
    rest->values = advanced(rest->values, count * table->value_bytes);
    rest->flags_out = advanced(rest->flags_out, count);
    rest->count.limit -= count;
    rest->chunk_at += count;
    rest->first_position += count;
    return chunk;
}

static parprim_status change(const parprim_table *table, struct pp_table_arguments rest,
                             void *stream)
{
    const size_t built = pp_table_build_count(table, &rest);
    if (built == 0)
        return change_directly(table, rest, stream);
    for (; rest.count.limit > 0; rest.is_later_chunk = true) {
        const size_t left = rest.count.limit;
        struct pp_table_arguments chunk = take_chunk(table, &rest, built);
        PP_TRY(pp_table_build(table, &chunk, stream));
        chunk.built_count = chunk.count.limit;
        chunk.count.limit = left;
        PP_TRY(change_directly(table, chunk, stream));
    }
    return PARPRIM_OK;
}

static parprim_status number(const parprim_table *table, struct pp_table_arguments chunk,
                             void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const size_t count = chunk.count.limit;
    chunk.first_position = 0;
    chunk.keys_out = pp_part(table->base.workspace, table->keys_by_id_at);
    chunk.firsts = (struct pp_table_firsts){pp_part(table->scratch, strategy->bits_at),
                                            pp_part(table->scratch, strategy->before_word_at),
                                            pp_part(table->scratch, strategy->in_span_at)};
    const size_t words = pp_divide_up(count, PP_TABLE_WORD_ITEMS);
    chunk.phase = PP_TABLE_BEGIN_NUMBERS;
    PP_TRY(pp_table_launch(&strategy->number, words, &chunk, stream));
    PP_TRY(change(table, chunk, stream));
    chunk.phase = PP_TABLE_FLAG_FIRSTS;
    PP_TRY(pp_table_launch(&strategy->number, count, &chunk, stream));
    chunk.phase = PP_TABLE_COUNT_FIRSTS;
    PP_TRY(pp_table_launch(&strategy->number, words, &chunk, stream));
    chunk.phase = PP_TABLE_GIVE_IDS;
    return pp_table_launch(&strategy->number, count, &chunk, stream);
}

static enum pp_table_update update_for(const parprim_table *table,
                                       const struct pp_table_batch *batch)
{
    if (table->spec.kind == PP_SET)
        return PP_TABLE_ADD_KEY;
    if (batch->rule == PP_RULE_ASSIGN)
        return PP_TABLE_ASSIGN;
    if (batch->rule == PP_RULE_ADD_ABSENT)
        return PP_TABLE_ASSIGN_IF_NEW;
    if (batch->rule == PP_RULE_NUMBER)
        return PP_TABLE_MARK_FIRST;
    if (batch->op != PARPRIM_SUM)
        return PP_TABLE_KEEP_GREATEST;
    return pp_table_has_floats(table) ? PP_TABLE_ADD_FLOAT : PP_TABLE_ADD_INTEGER;
}

parprim_status pp_cuda_table_update(parprim_table *table, const struct pp_table_batch *batch,
                                    void *stream)
{
    struct pp_table_arguments rest = pp_table_arguments_of(table, batch->keys, batch->count);
    rest.values = batch->values;
    rest.flags_out = batch->new_out;
    rest.overflow = batch->overflow;
    rest.update = update_for(table, batch);
    if (rest.update == PP_TABLE_KEEP_GREATEST)
        rest.order = pp_operand_order(pp_number_of(table->spec.value), batch->op);

    while (rest.count.limit > 0) {
        if (rest.update == PP_TABLE_MARK_FIRST)
            PP_TRY(
                number(table, take_chunk(table, &rest, strategy_of(table)->most_numbered), stream));
        else
            PP_TRY(change(table, take_chunk(table, &rest, PP_SUM_PIECE), stream));
    }
    return PARPRIM_OK;
}

parprim_status pp_cuda_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    struct pp_table_arguments batch = pp_table_arguments_of(table, keys, count);
    batch.update = PP_TABLE_ERASE;
    batch.most_tombstones = (strategy->slots - table->spec.capacity) / PP_TABLE_TOMBSTONE_DIVISOR;
    PP_TRY(change(table, batch, stream));
    return pp_table_launch(&strategy->purge,
                           (size_t)strategy->purge.threads << strategy->layout.region_bits, &batch,
                           stream);
}
