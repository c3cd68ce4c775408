/* The bulk build on the GPU: a batch is hashed, sorted by region, and added region by region. */
#include "lib/table/cuda.h"

static parprim_status plan_sort(parprim_table *table, struct pp_table_build *build,
                                unsigned region_bits, size_t count)
{
    const parprim_type hash = table->key_bytes == 4 ? PARPRIM_U32 : PARPRIM_U64;
    struct pp_sort_spec spec = pp_whole_key_spec(hash, table->value_bytes, count);
    spec.begin_bit = spec.end_bit - region_bits;
    PP_TRY(pp_plan_inner_sorter(&table->base, &build->sorter, &spec, 0, false));
    return pp_plan_inner_bucket_search(&table->base, &build->search, hash, spec.begin_bit,
                                       region_bits);
}

parprim_status pp_table_plan_build(parprim_table *table, const struct pp_table_kernels *kernels,
                                   size_t least_count)
{
    struct pp_table_strategy *strategy = table->base.strategy;
    struct pp_table_build *build = &strategy->build;
    const size_t regions = (size_t)1 << strategy->view.region_bits;
    const size_t count = pp_min(table->spec.capacity, INT32_MAX);
    build->chunk_count = count;
    build->least_count = pp_max(least_count, strategy->end_at / PP_TABLE_BUILD_BYTES_PER_KEY);
    if (count < build->least_count || regions == 1)
        return PARPRIM_OK;

    PP_TRY(plan_sort(table, build, strategy->view.region_bits, count));
    size_t *bytes = &table->base.workspace_bytes;
    build->hashes_at = pp_add_part(bytes, count * table->key_bytes);
    build->values_at = pp_add_part(bytes, count * table->value_bytes);
    build->starts_at = pp_add_part(bytes, (regions + 1) * sizeof(uint32_t));
    build->deferred_at = pp_add_part(bytes, regions);
    build->sort_at = pp_add_part(bytes, build->sorter->base.workspace_bytes);

    PP_TRY(pp_kernel_load(&build->hash, &table->base, kernels->hash, PP_TABLE_THREADS, 0));
    return pp_kernel_load(&build->build, &table->base, kernels->build, PP_TABLE_REGION_THREADS,
                          strategy->region_bytes);
}

static parprim_status build_chunk(const parprim_table *table, struct pp_table_arguments arguments,
                                  void *stream)
{
    const struct pp_table_strategy *strategy = table->base.strategy;
    const struct pp_table_build *build = &strategy->build;
    void *storage = table->base.workspace;
    void *hashes = pp_part(storage, build->hashes_at), *values = pp_part(storage, build->values_at);
    void *starts = pp_part(storage, build->starts_at);
    const size_t count = arguments.count.limit, regions = (size_t)1 << strategy->view.region_bits;

    arguments.keys_out = hashes;
    PP_TRY(pp_table_launch(table, &build->hash, count, &arguments, stream));
    if (arguments.count.source)
        arguments.count.source = &arguments.table.state->chunk_count;
    arguments.chunk_at = 0;

    const struct pp_sort_arrays pairs =
        pp_pitched_arrays(hashes, values, hashes, arguments.values, count);
    const struct pp_shape shape = {.length = count, .rows = 1};
    const struct pp_search_arrays bounds = {starts, NULL, hashes, regions + 1, count};
    pp_plan_lend(&table->base, &build->sorter->base, build->sort_at);
    build->sorter->base.count_source = build->search->base.count_source = arguments.count.source;
    PP_TRY(pp_sorter_run(build->sorter, &pairs, &shape, stream));
    PP_TRY(build->search->run(build->search, &bounds, stream));

    arguments.keys = hashes;
    arguments.values = arguments.values ? values : NULL;
    arguments.region_starts = starts;
    arguments.deferred_regions = pp_part(storage, build->deferred_at);
    PP_TRY(pp_kernel_launch(&build->build, regions, &arguments, stream));
    return pp_table_launch(table, &strategy->update, count, &arguments, stream);
}

/* Only updates that need not tell new keys from old, nor report by input position, can be built. */
static bool suits_build(const struct pp_table_build *build, const struct pp_table_arguments *batch)
{
    const bool blind = batch->update == PP_TABLE_ASSIGN || batch->update == PP_TABLE_ADD_INTEGER ||
                       batch->update == PP_TABLE_ADD_FLOAT;
    return build->sorter && blind && batch->count.limit >= build->least_count;
}

parprim_status pp_table_update(const parprim_table *table, struct pp_table_arguments arguments,
                               void *stream)
{
    const struct pp_table_strategy *strategy = table->base.strategy;
    while (suits_build(&strategy->build, &arguments)) {
        struct pp_table_arguments chunk = arguments;
        const size_t count = pp_min(arguments.count.limit, strategy->build.chunk_count);
        chunk.count.limit = count;
        PP_TRY(build_chunk(table, chunk, stream));
        arguments.keys = (const char *)arguments.keys + count * table->key_bytes;
        if (arguments.values)
            arguments.values = (const char *)arguments.values + count * table->value_bytes;
        arguments.count.limit -= count;
        arguments.chunk_at += count;
    }
    if (arguments.count.limit == 0)
        return PARPRIM_OK;
    return pp_table_launch(table, &strategy->update, arguments.count.limit, &arguments, stream);
}
