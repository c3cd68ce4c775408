/* Tables on the GPU: the storage and launches of kernels/table/table.h. */
#include "lib/table/cuda.h"

#include "lib/items/hashes.h"

/* The slots that a table may have, in percent of those that its load needs. */
enum { SLOTS_PERCENT = 115, PAIR_SLOTS = 2 * PP_TABLE_BUCKET_SLOTS, SECTOR_BYTES = 32 };

static const struct pp_table_strategy *strategy_of(const parprim_table *table)
{
    return table->base.strategy;
}

static struct pp_table_state *state_of(const parprim_table *table)
{
    return table->base.workspace;
}

parprim_status pp_table_launch(const parprim_table *table, const struct pp_kernel *kernel,
                               size_t threads, struct pp_table_arguments *arguments, void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    arguments->table = strategy->view;
    arguments->table.state = state_of(table);
    arguments->table.buckets = pp_part(table->base.workspace, strategy->buckets_at);
    const size_t blocks = pp_min(pp_divide_up(threads, kernel->threads), kernel->resident_blocks);
    return pp_kernel_launch(kernel, blocks, arguments, stream);
}

static struct pp_table_arguments batch_of(const parprim_table *table, const void *keys,
                                          size_t count)
{
    return (struct pp_table_arguments){.keys = keys, .count = {count, table->base.count_source}};
}

static enum pp_table_update first_update(const parprim_table *table,
                                         const struct pp_table_batch *batch)
{
    if (batch->rule == PP_RULE_ASSIGN)
        return PP_TABLE_ASSIGN;
    if (batch->rule == PP_RULE_NUMBER)
        return PP_TABLE_NUMBER;
    if (batch->rule == PP_RULE_ADD_ABSENT || batch->op != PARPRIM_SUM)
        return PP_TABLE_ASSIGN_IF_NEW;
    return pp_types[table->spec.value].is_float ? PP_TABLE_ADD_FLOAT : PP_TABLE_ADD_INTEGER;
}

/* An empty slot's value is 0, which only a sum can start from. For MIN and MAX a first launch gives
 * each new key one of its values. */
static parprim_status update(parprim_table *table, const struct pp_table_batch *batch, void *stream)
{
    struct pp_table_arguments arguments = batch_of(table, batch->keys, batch->count);
    arguments.values = batch->values;
    arguments.flags_out = batch->new_out;
    arguments.overflow = batch->overflow;
    arguments.keys_out = pp_part(table->base.workspace, table->keys_by_id_at);
    arguments.update = first_update(table, batch);
    PP_TRY(pp_table_update(table, arguments, stream));
    if (batch->rule != PP_RULE_COMBINE || batch->op == PARPRIM_SUM)
        return PARPRIM_OK;
    arguments.update = PP_TABLE_KEEP_GREATEST;
    arguments.order = pp_operand_order(pp_number_of(table->spec.value), batch->op);
    return pp_table_update(table, arguments, stream);
}

static parprim_status find(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream)
{
    struct pp_table_arguments arguments = batch_of(table, keys, count);
    arguments.values_out = values_out;
    arguments.flags_out = found_out;
    return pp_table_launch(table, &strategy_of(table)->find, count, &arguments, stream);
}

static parprim_status erase(parprim_table *table, const void *keys, size_t count, void *stream)
{
    struct pp_table_arguments arguments = batch_of(table, keys, count);
    const struct pp_table_strategy *strategy = strategy_of(table);
    PP_TRY(pp_table_launch(table, &strategy->erase, count, &arguments, stream));
    return pp_table_launch(table, &strategy->purge,
                           (size_t)strategy->purge.threads << strategy->view.region_bits,
                           &arguments, stream);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    return pp_cuda_zero(table->base.workspace, strategy_of(table)->end_at, stream);
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    struct pp_table_arguments arguments = {.keys_out = keys_out,
                                           .values_out = values_out,
                                           .count.limit =
                                               keys_out || values_out ? out_capacity : 0};
    arguments.count_out = count_out;
    PP_TRY(pp_cuda_zero(&state_of(table)->entries_written, sizeof(pp_u64), stream));
    return pp_table_launch(table, &strategy->entries, table->slots / PP_TABLE_BUCKET_SLOTS + 1,
                           &arguments, stream);
}

static const uint64_t *size_word(const parprim_table *table)
{
    return (const uint64_t *)&state_of(table)->size;
}

static const struct pp_table_ops ops = {
    .update = update,
    .find = find,
    .erase = erase,
    .clear = clear,
    .entries = entries,
    .size_word = size_word,
};

static bool is_prime(size_t number)
{
    size_t divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0)
        divisor++;
    return divisor * divisor > number;
}

/* A lone region rounds up, so that even the smallest table has more slots than its capacity. */
static struct pp_table_view cut_into_regions(const parprim_table *table, size_t pair_bytes,
                                             size_t most_region_bytes)
{
    const size_t all_pairs = table->slots * SLOTS_PERCENT / 100 / PAIR_SLOTS;
    unsigned bits = 0;
    while ((all_pairs >> bits) * pair_bytes >
           (bits < PP_TABLE_QUICK_REGION_BITS ? PP_TABLE_SMALL_REGION_BYTES : most_region_bytes))
        bits++;
    size_t pairs = bits ? all_pairs >> bits : all_pairs + 2;
    while (!is_prime(pairs))
        pairs = bits ? pairs - 1 : pairs + 1;
    return (struct pp_table_view){.capacity = table->spec.capacity,
                                  .spare_slots =
                                      (pairs << bits) * PAIR_SLOTS - table->spec.capacity,
                                  .salt = pp_salt(table->spec.seed),
                                  .region_bits = bits,
                                  .region_pairs = (uint32_t)pairs,
                                  .bucket_bytes = (uint32_t)pair_bytes / 2};
}

static void lay_out_storage(parprim_table *table, size_t most_region_bytes)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    const size_t bucket_bytes =
        (size_t)PP_TABLE_BUCKET_SLOTS * (table->key_bytes + table->value_bytes);
    strategy->view = cut_into_regions(table, 2 * bucket_bytes, most_region_bytes);
    strategy->region_bytes = 2 * bucket_bytes * strategy->view.region_pairs;
    pp_add_part(&table->base.workspace_bytes, sizeof(struct pp_table_state));
    strategy->buckets_at = pp_add_part(&table->base.workspace_bytes,
                                       (strategy->region_bytes << strategy->view.region_bits) +
                                           PP_TABLE_SIDE_BUCKETS * bucket_bytes);
    strategy->end_at = table->base.workspace_bytes;
}

/* Sets have the kernels of 4-byte values. */
static struct pp_table_kernels kernels_for(const parprim_table *table)
{
    if (table->key_bytes == 4)
        return table->value_bytes <= 4 ? pp_table_pairs_32_32() : pp_table_pairs_32_64();
    return table->value_bytes <= 4 ? pp_table_pairs_64_32() : pp_table_pairs_64_64();
}

static parprim_status load_kernels(struct pp_table_strategy *strategy, const parprim_plan *base,
                                   const struct pp_table_kernels *kernels)
{
    PP_TRY(pp_kernel_load(&strategy->update, base, kernels->update, PP_TABLE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->find, base, kernels->find, PP_TABLE_THREADS, 0));
    const size_t find_blocks = strategy->view.bucket_bytes <= SECTOR_BYTES
                                   ? PP_TABLE_NARROW_FIND_BLOCKS
                                   : PP_TABLE_WIDE_FIND_BLOCKS;
    strategy->find.resident_blocks = (unsigned)pp_min(
        strategy->find.resident_blocks, find_blocks * pp_gpu_of(base->context)->multiprocessors);
    PP_TRY(pp_kernel_load(&strategy->erase, base, kernels->erase, PP_TABLE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->entries, base, kernels->entries, PP_TABLE_THREADS, 0));
    return pp_kernel_load(&strategy->purge, base, kernels->purge, PP_TABLE_REGION_THREADS,
                          strategy->region_bytes);
}

parprim_status pp_cuda_plan_table(parprim_table *table)
{
    enum pp_tuning tuning = PP_TUNING_PORTABLE;
    PP_TRY(pp_check_gpu_count("capacity", table->spec.capacity));
    PP_TRY(pp_tuning_for(pp_gpu_of(table->base.context), &tuning));
    PP_TRY(pp_new_strategy(&table->base.strategy, sizeof(struct pp_table_strategy)));
    lay_out_storage(table, pp_table_tunings[tuning].region_bytes);
    table->ops = &ops;

    const struct pp_table_kernels kernels = kernels_for(table);
    PP_TRY(load_kernels(table->base.strategy, &table->base, &kernels));
    return table->spec.flags & PARPRIM_TABLE_LEAN
               ? PARPRIM_OK
               : pp_table_plan_build(table, &kernels, pp_table_tunings[tuning].least_build_count);
}
