/* The bulk build on the GPU: a survey, one or two partitions, and the update of the regions.
 *
 * A batch that the bins cannot hold is cut into chunks. But a float sum must see all of a key's
 * items together, so it goes in *rounds*, each of which picks a range of bins from the whole batch.
 */
#include "lib/table/cuda.h"

enum {
    FLOAT_BINS_PER_ENTRY = 32, /* a table of floats has bins for so many times its entries */
    LEAST_ROOM = 64,
    BIN_ALIGNMENT = 8 /* items: whole sectors */
};

static const size_t most_items = (size_t)1 << 31;

static const struct pp_table_strategy *strategy_of(const parprim_table *table)
{
    return table->base.strategy;
}

static size_t tile_items(const parprim_table *table)
{
    return (size_t)strategy_of(table)->tuning->partition_threads *
           PP_TABLE_TILE_ITEMS(table->key_bytes, pp_kernel_value_bytes(table));
}

/* The room that 100 items take in the coarse bins, and in all. */
static size_t coarse_percent(const parprim_table *table)
{
    return strategy_of(table)->build.coarse_bits ? 100 + PP_TABLE_COARSE_SLACK : 0;
}

static size_t bins_percent(const parprim_table *table, bool sums_floats)
{
    return coarse_percent(table) + 100 +
           (sums_floats ? PP_TABLE_FLOAT_REGION_SLACK : PP_TABLE_REGION_SLACK);
}

static parprim_status load_kernels(parprim_table *table, const struct pp_table_kernels *kernels)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    struct pp_table_build *build = &strategy->build;
    const parprim_plan *base = &table->base;
    const size_t region_slots =
        (size_t)2 * PARPRIM_TABLE_BUCKET_SLOTS * strategy->layout.region_pairs;
    PP_TRY(pp_kernel_load(&build->survey, base, kernels->survey, PP_TABLE_MOST_THREADS, 0));
    PP_TRY(pp_kernel_load(&build->partition, base, kernels->partition,
                          strategy->tuning->partition_threads,
                          tile_items(table) * (table->key_bytes + pp_kernel_value_bytes(table))));
    if (pp_table_has_floats(table))
        PP_TRY(pp_kernel_load(&build->float_regions, base, kernels->build_float_sums,
                              PP_TABLE_REGION_THREADS,
                              strategy->region_bytes + region_slots * pp_sum_bytes(table)));
    return pp_kernel_load(&build->regions, base, kernels->build, PP_TABLE_REGION_THREADS,
                          strategy->region_bytes);
}

parprim_status pp_table_plan_build(parprim_table *table, const struct pp_table_kernels *kernels)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    const struct pp_table_tuning *tuning = strategy->tuning;
    struct pp_table_build *build = &strategy->build;
    const size_t regions = (size_t)1 << strategy->layout.region_bits;
    const size_t pass_bins = (size_t)PP_TABLE_THREAD_BINS * tuning->partition_threads;
    const bool has_floats = pp_table_has_floats(table);
    const size_t least_count = tuning->least_build_count
                               << (table->key_bytes + table->value_bytes > 8);
    const bool is_large =
        table->spec.capacity >= least_count || table->base.workspace_bytes > tuning->cached_bytes;
    if (table->spec.flags & PARPRIM_TABLE_LEAN || !is_large || regions == 1 ||
        regions > pass_bins * pass_bins)
        return PARPRIM_OK;

    const size_t entry_bytes =
        pp_min(table->spec.capacity, most_items) * (table->key_bytes + table->value_bytes);
    build->least_count =
        pp_max(least_count, regions * strategy->region_bytes / PP_TABLE_BUILD_BYTES_PER_KEY);
    build->coarse_bits = regions > pass_bins ? strategy->layout.region_bits / 2 : 0;
    size_t bin_bytes = pp_divide_up(entry_bytes, 100) * bins_percent(table, has_floats);
    if (has_floats)
        bin_bytes =
            pp_max(bin_bytes, pp_min(tuning->float_bin_bytes, FLOAT_BINS_PER_ENTRY * entry_bytes));
    strategy->pool_bytes += bin_bytes;
    const size_t all_bins = regions + ((size_t)1 << build->coarse_bits);
    build->fills_at = pp_add_part(&table->scratch_bytes, all_bins * sizeof(uint32_t));
    return load_kernels(table, kernels);
}

static bool carries_values(const struct pp_table_arguments *batch)
{
    return batch->values || batch->update == PP_TABLE_MARK_FIRST;
}

/* How many items the scratch has room for, in the bins of both passes. Their places have 32 bits.
 */
static size_t all_room(const parprim_table *table, const struct pp_table_arguments *batch)
{
    const size_t bytes = table->key_bytes + (carries_values(batch) ? table->value_bytes : 0) +
                         (batch->flags_out ? sizeof(uint32_t) : 0);
    return pp_min(strategy_of(table)->pool_bytes / bytes, most_items + most_items / 2);
}

/* The items that fill the bins to their mean. */
static size_t held_count(const parprim_table *table, const struct pp_table_arguments *batch)
{
    const size_t percent = bins_percent(table, batch->update == PP_TABLE_ADD_FLOAT);
    return pp_min(all_room(table, batch) * 100 / percent, most_items);
}

static unsigned first_pass_bits(const struct pp_table_strategy *strategy)
{
    return strategy->build.coarse_bits ? strategy->build.coarse_bits : strategy->layout.region_bits;
}

/* The bins of the first pass that one round takes; 0 if not even one fits. */
static size_t round_bins(const parprim_table *table, const struct pp_table_arguments *chunk)
{
    const size_t bins = (size_t)1 << first_pass_bits(strategy_of(table));
    const size_t most = pp_min(bins, held_count(table, chunk) * bins / chunk->count.limit);
    return most ? pp_divide_up(bins, pp_divide_up(bins, most)) : 0;
}

size_t pp_table_build_count(const parprim_table *table, const struct pp_table_arguments *batch)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const size_t count = batch->count.limit, least = strategy->build.least_count;
    if (least == 0 || count < least)
        return 0;
    if (batch->update == PP_TABLE_ADD_FLOAT)
        return round_bins(table, batch) * PP_TABLE_MOST_ROUNDS >> first_pass_bits(strategy) ? count
                                                                                            : 0;
    const size_t chunks = pp_divide_up(count, held_count(table, batch));
    const size_t chunk = pp_divide_up(count, chunks);
    return chunk >= (chunks <= 2 ? strategy->tuning->least_build_count
                                 : strategy->tuning->least_chunk_count)
               ? chunk
               : 0;
}

/* Takes `count` bins from the scratch at `*next`. More room than twice the mean would seldom be
 * used.
 */
static struct pp_table_bins make_bins(const parprim_table *table,
                                      const struct pp_table_arguments *chunk, char **next,
                                      unsigned bits, size_t count, size_t items)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): pp_table_build_count() has ruled that out
    const size_t room = pp_min(items / count, 2 * (chunk->count.limit >> bits) + LEAST_ROOM) /
                        BIN_ALIGNMENT * BIN_ALIGNMENT;
    struct pp_table_bins bins = {.hashes = *next, .room = (uint32_t)room, .bits = bits};
    *next += count * room * table->key_bytes;
    if (carries_values(chunk)) {
        bins.values = *next;
        *next += count * room * table->value_bytes;
    }
    if (chunk->flags_out) {
        bins.positions = (void *)*next;
        *next += count * room * sizeof *bins.positions;
    }
    return bins;
}

static void lay_out_bins(const parprim_table *table, struct pp_table_arguments *chunk,
                         size_t first_pass_bins)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const struct pp_table_build *build = &strategy->build;
    const unsigned bits = strategy->layout.region_bits;
    const size_t room = all_room(table, chunk);
    const size_t coarse_room =
        room * coarse_percent(table) / bins_percent(table, chunk->update == PP_TABLE_ADD_FLOAT);
    char *next = pp_part(table->scratch, strategy->pool_at);
    chunk->regions =
        make_bins(table, chunk, &next, bits, first_pass_bins << (bits - first_pass_bits(strategy)),
                  room - coarse_room);
    chunk->regions.fills = pp_part(table->scratch, build->fills_at);
    if (build->coarse_bits) {
        chunk->coarse =
            make_bins(table, chunk, &next, build->coarse_bits, first_pass_bins, coarse_room);
        chunk->coarse.fills = chunk->regions.fills + ((size_t)1 << bits);
    }
}

static parprim_status launch_in_waves(const struct pp_kernel *kernel, size_t blocks,
                                      struct pp_table_arguments *arguments, void *stream)
{
    return pp_kernel_launch_early(
        kernel, pp_clamp(blocks, 1, (size_t)PP_TABLE_WAVES * kernel->resident_blocks), arguments,
        stream);
}

/* For the bins of the first pass from `first` up to `end`. */
static parprim_status run_round(const parprim_table *table, struct pp_table_arguments *chunk,
                                size_t first, size_t end, void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const struct pp_table_build *build = &strategy->build;
    const unsigned shift = strategy->layout.region_bits - first_pass_bits(strategy);
    chunk->coarse.first = (uint32_t)first;
    chunk->coarse.end = (uint32_t)end;
    chunk->regions.first = (uint32_t)(first << shift);
    chunk->regions.end = (uint32_t)(end << shift);

    chunk->phase = PP_TABLE_FROM_BATCH;
    PP_TRY(launch_in_waves(&build->partition, pp_divide_up(chunk->count.limit, tile_items(table)),
                           chunk, stream));
    chunk->phase = PP_TABLE_FROM_BINS;
    if (build->coarse_bits)
        PP_TRY(launch_in_waves(&build->partition,
                               (end - first) * pp_divide_up(chunk->coarse.room, tile_items(table)),
                               chunk, stream));
    return launch_in_waves(chunk->update == PP_TABLE_ADD_FLOAT ? &build->float_regions
                                                               : &build->regions,
                           (end - first) << shift, chunk, stream);
}

parprim_status pp_table_build(const parprim_table *table, struct pp_table_arguments *chunk,
                              void *stream)
{
    const struct pp_table_strategy *strategy = strategy_of(table);
    const size_t bins = (size_t)1 << first_pass_bits(strategy), step = round_bins(table, chunk);
    lay_out_bins(table, chunk, step);
    chunk->least_build_count = strategy->build.least_count / 4;
    PP_TRY(pp_table_launch(&strategy->build.survey, (size_t)1 << strategy->layout.region_bits,
                           chunk, stream));
    for (size_t first = 0; first < bins; first += step)
        PP_TRY(run_round(table, chunk, first, pp_min(first + step, bins), stream));
    return PARPRIM_OK;
}
