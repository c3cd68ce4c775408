/* Large batches on the GPU: hashed, sorted by region, and built into the table region by region. */
#include "lib/cuda/layout.h"
#include "lib/cuda/primitives.h"
#include "lib/cuda/table.h"
#include "lib/sorter.h"
#include "lib/types.h"

static const struct pp_plan_kind sort_kind = {"sort", sizeof(struct pp_sort_plan), .flags = 0};

static parprim_status plan_sort(parprim_table *table, struct pp_table_build *build,
                                unsigned region_bits, size_t count)
{
    const parprim_type hash = pp_types[table->key].bytes == 4 ? PARPRIM_U32 : PARPRIM_U64;
    PP_TRY(pp_plan_create(table->context, &table->inner, &sort_kind, count,
                          PARPRIM_EXTERNAL_WORKSPACE));
    build->sort = (struct pp_sort_plan *)table->inner;
    struct pp_sort_spec *spec = &build->sort->spec;
    *spec = pp_whole_key_spec(hash, pp_types[table->value].bytes, count);
    spec->begin_bit = spec->end_bit - region_bits;
    PP_TRY(pp_cuda_plan_sort(build->sort));
    return pp_plan_inner_bucket_search(table->inner, &build->search, hash, spec->begin_bit,
                                       region_bits);
}

parprim_status pp_table_plan_build(parprim_table *table, const struct pp_table_kernels *kernels,
                                   size_t least_count)
{
    struct pp_table_strategy *strategy = table->strategy;
    struct pp_table_build *build = &strategy->build;
    const size_t regions = (size_t)1 << strategy->view.region_bits;
    const size_t count = pp_min(table->capacity, INT32_MAX);
    build->least_count = pp_max(least_count, strategy->end_at / PP_TABLE_BUILD_BYTES_PER_KEY);
    if (count < build->least_count || regions == 1)
        return PARPRIM_OK;

    PP_TRY(plan_sort(table, build, strategy->view.region_bits, count));
    size_t *bytes = &table->storage_bytes;
    build->hashes_at = pp_add_part(bytes, count * pp_types[table->key].bytes);
    build->values_at = pp_add_part(bytes, count * pp_types[table->value].bytes);
    build->starts_at = pp_add_part(bytes, (regions + 1) * sizeof(uint32_t));
    build->left_at = pp_add_part(bytes, regions);
    build->sort_at = pp_add_part(bytes, build->sort->base.workspace_bytes);

    const struct pp_gpu *gpu = pp_gpu_of(table->context);
    PP_TRY(pp_kernel_load(&build->hash, gpu, kernels->hash, PP_TABLE_THREADS, 0));
    return pp_kernel_load(&build->build, gpu, kernels->build, PP_TABLE_REGION_THREADS,
                          strategy->region_bytes);
}

static parprim_status build_chunk(const parprim_table *table, struct pp_table_arguments arguments,
                                  void *stream)
{
    const struct pp_table_strategy *strategy = table->strategy;
    const struct pp_table_build *build = &strategy->build;
    void *storage = table->storage.pointer;
    void *hashes = pp_part(storage, build->hashes_at), *values = pp_part(storage, build->values_at);
    void *starts = pp_part(storage, build->starts_at);
    const size_t count = arguments.count, regions = (size_t)1 << strategy->view.region_bits;

    arguments.keys_out = hashes;
    PP_TRY(pp_table_launch(table, &build->hash, count, &arguments, stream));

    const struct pp_sort_arrays pairs =
        pp_pitched_arrays(hashes, values, hashes, arguments.values, count);
    const struct pp_shape shape = {.length = count, .rows = 1};
    const struct pp_search_arrays bounds = {starts, NULL, hashes, regions + 1, count};
    build->sort->base.workspace = pp_part(storage, build->sort_at);
    PP_TRY(build->sort->run(build->sort, &pairs, &shape, stream));
    PP_TRY(build->search->run(build->search, &bounds, stream));

    arguments.keys = hashes;
    arguments.values = values;
    arguments.region_starts = starts;
    arguments.regions_left = pp_part(storage, build->left_at);
    PP_TRY(pp_kernel_launch(&build->build, regions, &arguments, stream));
    return pp_table_launch(table, &strategy->update, count, &arguments, stream);
}

parprim_status pp_table_update(const parprim_table *table, struct pp_table_arguments arguments,
                               void *stream)
{
    const struct pp_table_strategy *strategy = table->strategy;
    const struct pp_table_build *build = &strategy->build;
    while (build->sort && arguments.count >= build->least_count) {
        struct pp_table_arguments chunk = arguments;
        chunk.count = pp_min(arguments.count, build->sort->base.max_count);
        PP_TRY(build_chunk(table, chunk, stream));
        arguments.keys = (const char *)arguments.keys + chunk.count * pp_types[table->key].bytes;
        arguments.values =
            (const char *)arguments.values + chunk.count * pp_types[table->value].bytes;
        arguments.count -= chunk.count;
    }
    return arguments.count
               ? pp_table_launch(table, &strategy->update, arguments.count, &arguments, stream)
               : PARPRIM_OK;
}
