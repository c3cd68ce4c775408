/* Tables on the GPU: the storage and queries of kernels/table/table.h. */
#include "lib/table/cuda.h"

#include "lib/items/hashes.h"
#include "lib/table/spread.h"

/* The slots that a table may have, in percent of those that its load needs. */
enum { SLOTS_PERCENT = 115, PAIR_SLOTS = 2 * PARPRIM_TABLE_BUCKET_SLOTS };

static const struct pp_table_strategy *strategy_of(const parprim_table *table)
{
    return table->base.strategy;
}

static struct parprim_table_state *state_of(const parprim_table *table)
{
    return table->base.workspace;
}

static struct parprim_table_layout layout_of(const parprim_table *table)
{
    struct parprim_table_layout layout = strategy_of(table)->layout;
    layout.state = state_of(table);
    layout.buckets = pp_part(table->base.workspace, strategy_of(table)->buckets_at);
    return layout;
}

struct pp_table_arguments pp_table_arguments_of(const parprim_table *table, const void *keys,
                                                size_t count)
{
    return (struct pp_table_arguments){layout_of(table), keys,
                                       .count = {count, table->base.count_source}};
}

parprim_status pp_table_launch(const struct pp_kernel *kernel, size_t threads,
                               struct pp_table_arguments *arguments, void *stream)
{
    const size_t blocks = pp_min(pp_divide_up(threads, kernel->threads), kernel->resident_blocks);
    return pp_kernel_launch_early(kernel, blocks, arguments, stream);
}

static parprim_status find(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream)
{
    struct pp_table_arguments arguments = pp_table_arguments_of(table, keys, count);
    arguments.values_out = values_out;
    arguments.flags_out = found_out;
    const enum pp_table_pace pace = pp_pace_for(strategy_of(table)->find, count);
    return pp_table_launch(&strategy_of(table)->find[pace], pp_threads_for(table, pace, count),
                           &arguments, stream);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    return pp_cuda_zero(table->base.workspace, strategy_of(table)->end_at, stream);
}

static size_t listed_groups(const struct pp_table_strategy *strategy)
{
    return pp_divide_up(strategy->slots, (size_t)PP_WARP_THREADS * PARPRIM_TABLE_BUCKET_SLOTS);
}

/* The scratch lock guards the count of listings. */
static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    struct pp_table_arguments arguments =
        pp_table_arguments_of(table, NULL, keys_out || values_out ? out_capacity : 0);
    arguments.keys_out = keys_out;
    arguments.values_out = values_out;
    arguments.count_out = count_out;
    arguments.listing_start = pp_mix(strategy->listings++, 8) % listed_groups(strategy);
    arguments.listing_stride = strategy->listing_stride;
    PP_TRY(pp_cuda_zero(&state_of(table)->entries_written, sizeof(pp_u64), stream));
    return pp_table_launch(&strategy->entries, strategy->slots / PARPRIM_TABLE_BUCKET_SLOTS,
                           &arguments, stream);
}

static const uint64_t *size_word(const parprim_table *table)
{
    return (const uint64_t *)&state_of(table)->size;
}

static const struct pp_table_ops ops = {
    .update = pp_cuda_table_update,
    .find = find,
    .erase = pp_cuda_table_erase,
    .clear = clear,
    .entries = entries,
    .size_word = size_word,
    .layout = layout_of,
};

static bool is_prime(size_t number)
{
    size_t divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0)
        divisor++;
    return divisor * divisor > number;
}

/* A region's float sums take far more shared memory than it does, and are spread less evenly over
 * small regions. */
static bool is_too_large(const parprim_table *table, size_t region_pairs, unsigned bits)
{
    const bool has_floats = pp_table_has_floats(table);
    const size_t slot_bytes =
        table->key_bytes + table->value_bytes + (has_floats ? pp_sum_bytes(table) : 0);
    return region_pairs * PAIR_SLOTS * slot_bytes >
           (bits < PP_TABLE_QUICK_REGION_BITS && !has_floats
                ? PP_TABLE_SMALL_REGION_BYTES
                : strategy_of(table)->tuning->region_bytes);
}

/* A lone region rounds up, so that even the smallest table has more slots than its capacity. */
static struct parprim_table_layout cut_into_regions(const parprim_table *table, size_t pair_bytes)
{
    const size_t all_pairs = table->slots * SLOTS_PERCENT / 100 / PAIR_SLOTS;
    unsigned bits = 0;
    while (is_too_large(table, all_pairs >> bits, bits))
        bits++;
    size_t pairs = bits ? all_pairs >> bits : all_pairs + 2;
    while (!is_prime(pairs))
        pairs = bits ? pairs - 1 : pairs + 1;
    return (struct parprim_table_layout){.capacity = table->spec.capacity,
                                         .home_buckets = 2 * pairs << bits,
                                         .salt = pp_next_salt(table->spec.seed),
                                         .region_bits = bits,
                                         .region_pairs = (uint32_t)pairs,
                                         .bucket_bytes = (uint32_t)pair_bytes / 2};
}

static void lay_out_storage(parprim_table *table)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    const size_t bucket_bytes =
        (size_t)PARPRIM_TABLE_BUCKET_SLOTS * (table->key_bytes + table->value_bytes);
    strategy->layout = cut_into_regions(table, 2 * bucket_bytes);
    strategy->region_bytes = 2 * bucket_bytes * strategy->layout.region_pairs;
    const size_t buckets = strategy->layout.home_buckets + PARPRIM_TABLE_SIDE_BUCKETS;
    strategy->slots = buckets * PARPRIM_TABLE_BUCKET_SLOTS;
    strategy->listing_stride = pp_even_stride(listed_groups(strategy));
    pp_add_part(&table->base.workspace_bytes, sizeof(struct parprim_table_state));
    strategy->buckets_at = pp_add_part(&table->base.workspace_bytes, buckets * bucket_bytes);
    strategy->end_at = table->base.workspace_bytes;
}

static struct pp_table_kernels kernels_for(const parprim_table *table)
{
    const bool is_narrow = pp_kernel_value_bytes(table) == 4;
    if (table->key_bytes == 4)
        return is_narrow ? pp_table_pairs_32_32() : pp_table_pairs_32_64();
    return is_narrow ? pp_table_pairs_64_32() : pp_table_pairs_64_64();
}

static parprim_status load_queries(const parprim_table *table,
                                   const struct pp_table_kernels *kernels)
{
    const parprim_plan *base = &table->base;
    struct pp_table_strategy *strategy = base->strategy;
    const bool has_far_values = table->key_bytes == 8 && table->value_bytes > 0 &&
                                table->spec.capacity > PP_TABLE_FEW_WIDE_KEYS;
    const bool exceeds_l2 = strategy->end_at > strategy->tuning->cached_bytes;
    for (size_t pace = 0; pace < PP_TABLE_PACES; pace++) {
        const bool is_uncached = has_far_values || (exceeds_l2 && pace == PP_TABLE_MANY_ITEMS);
        PP_TRY(pp_kernel_load(&strategy->find[pace], base,
                              (is_uncached ? kernels->find_uncached : kernels->find)[pace],
                              PP_TABLE_THREADS, 0));
    }
    return pp_kernel_load(&strategy->entries, base, kernels->entries, PP_TABLE_THREADS, 0);
}

parprim_status pp_cuda_plan_table(parprim_table *table)
{
    enum pp_tuning tuning = PP_TUNING_PORTABLE;
    PP_TRY(pp_check_gpu_count("capacity", table->spec.capacity));
    PP_TRY(pp_tuning_for(pp_gpu_of(table->base.context), &tuning));
    PP_TRY(pp_new_strategy(&table->base.strategy, sizeof(struct pp_table_strategy)));
    struct pp_table_strategy *strategy = table->base.strategy;
    strategy->tuning = &pp_table_tunings[tuning];
    lay_out_storage(table);
    table->ops = &ops;

    const struct pp_table_kernels kernels = kernels_for(table);
    PP_TRY(load_queries(table, &kernels));
    PP_TRY(pp_table_plan_changes(table, &kernels));
    PP_TRY(pp_table_plan_build(table, &kernels));
    if (strategy->pool_bytes > 0)
        strategy->pool_at = pp_add_part(&table->scratch_bytes, strategy->pool_bytes);
    return PARPRIM_OK;
}
