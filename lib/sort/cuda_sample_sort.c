/* Loads and runs the sample sort. The launches depend on the sizes alone, never on the data. */
#include "lib/sort/cuda_sample_sort.h"

#include "kernels/block/units.h"
#include "lib/sort/cuda_sampling.h"

enum { MISLED_DIVISOR = 16 };

parprim_status pp_load_sample_sort(struct pp_sample_sort *sort, const parprim_plan *plan)
{
    sort->seed = pp_sampling_seed(plan);
    const size_t key_bytes = sort->key_bytes,
                 threads = sort->bucket_keys / PP_BUCKET_THREAD_KEYS(key_bytes);
    const struct pp_sample_sort_kernels kernels = key_bytes == 2   ? pp_sample_sort_16()
                                                  : key_bytes == 4 ? pp_sample_sort_32()
                                                                   : pp_sample_sort_64();
    PP_TRY(pp_kernel_load(&sort->rank, plan, kernels.rank, PP_RANK_THREADS, 0));
    PP_TRY(pp_kernel_load(&sort->draw, plan, kernels.draw, PP_DRAW_THREADS, 0));
    PP_TRY(pp_kernel_load(&sort->partition, plan, kernels.partition, PP_PARTITION_MAX_THREADS,
                          pp_partition_shared_bytes(PP_PARTITION_MAX_THREADS, sort->tile_keys,
                                                    PP_MAX_BUCKETS, key_bytes, sizeof(uint64_t))));
    return pp_kernel_load(&sort->sort_buckets, plan, kernels.sort_buckets, (unsigned)threads,
                          pp_bucket_shared_bytes(threads, key_bytes));
}

struct job {
    const struct pp_sample_sort *sort;
    struct pp_sample_layout layout;
    size_t rows;
    void *workspace, *stream;
    struct pp_sample_sort_arguments arguments;
};

static parprim_status launch(struct job *job, const struct pp_kernel *kernel, size_t row_blocks)
{
    job->arguments.row_blocks = (uint32_t)row_blocks;
    return pp_kernel_launch_early(kernel, job->rows * row_blocks, &job->arguments, job->stream);
}

static parprim_status partition(struct job *job, const struct pp_sample_level *level)
{
    struct pp_sample_sort_arguments *arguments = &job->arguments;
    arguments->scratch =
        (struct pp_sort_rows){job->workspace, pp_part(job->workspace, job->layout.values_at),
                              level->length, level->length};
    arguments->buckets = (uint32_t)level->buckets;
    arguments->levels = (uint32_t)level->tree_levels;
    arguments->tiles = (uint32_t)level->tiles;
    arguments->tile_keys = (uint32_t)level->tile_keys;
    arguments->starts = pp_part(job->workspace, job->layout.starts_at);
    struct pp_kernel kernel = job->sort->partition;
    kernel.threads = (unsigned)level->tile_threads;
    kernel.shared_bytes = pp_partition_shared_bytes(level->tile_threads, level->tile_keys,
                                                    (size_t)1 << level->tree_levels,
                                                    job->sort->key_bytes, arguments->value_bytes);
    return launch(job, &kernel, level->tiles);
}

static parprim_status sort_level(struct job *job, const struct pp_sample_level *level);

/* An argsort of a sample of the level's rows. Ranking draws the sample itself, and writes only the
 * splitters. */
static parprim_status find_splitters(struct job *job, const struct pp_sample_level *level)
{
    const struct pp_sample_level *sample = level + 1;
    const uint64_t range = ((uint64_t)1 << 32) / (job->sort->is_misled ? MISLED_DIVISOR : 1);
    struct pp_sample_sort_arguments *arguments = &job->arguments;
    arguments->sample =
        (struct pp_sort_sample){(uint32_t)sample->length, (uint32_t)(range / sample->length)};
    const struct pp_sample_sort_arguments outer = *arguments;
    const struct pp_sort_rows sorted = {pp_part(job->workspace, level->sample_keys_at),
                                        pp_part(job->workspace, level->sample_positions_at),
                                        sample->length, sample->length};

    arguments->in.values = NULL;
    arguments->out = sorted;
    arguments->value_bytes = arguments->value_unit = sizeof(uint32_t);
    arguments->faults.word = NULL;
    if (sample->buckets) {
        PP_TRY(launch(job, &job->sort->draw, pp_divide_up(sample->length, PP_DRAW_THREADS)));
        arguments->in = (struct pp_sort_rows){.keys = sorted.keys, .keys_pitch = sample->length};
        arguments->count = (struct pp_count){sample->length, NULL};
    } else {
        arguments->oversampling = (uint32_t)level->oversampling;
    }
    PP_TRY(sort_level(job, sample));

    *arguments = outer;
    arguments->splitters = sorted;
    arguments->splitter_stride = sample->buckets ? (uint32_t)level->oversampling : 1;
    return PARPRIM_OK;
}

static parprim_status sort_level(struct job *job, const struct pp_sample_level *level)
{
    if (!level->buckets)
        return launch(job, &job->sort->rank, pp_divide_up(level->length, PP_RANK_BLOCK_KEYS));
    PP_TRY(find_splitters(job, level));
    PP_TRY(partition(job, level));
    struct pp_kernel kernel = job->sort->sort_buckets;
    kernel.threads = (unsigned)level->bucket_threads;
    kernel.shared_bytes = pp_bucket_shared_bytes(level->bucket_threads, job->sort->key_bytes);
    return launch(job, &kernel, level->buckets);
}

parprim_status pp_run_sample_sort(struct pp_sample_sort *sort, const struct pp_sort_plan *plan,
                                  const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                  void *stream)
{
    const struct pp_sort_spec *spec = &plan->spec;
    void *const values_in = spec->value_bytes ? (void *)arrays->values_in : NULL;
    sort->seed += PP_GOLDEN_32;
    struct job job = {
        sort,
        pp_lay_out_sample_sort(sort, shape->length, shape->rows),
        shape->rows,
        plan->base.workspace,
        stream,
        .arguments = {
            .in = {(void *)arrays->keys_in, values_in, arrays->keys_in_pitch,
                   arrays->values_in_pitch},
            .out = {arrays->keys_out, arrays->values_out, arrays->keys_out_pitch,
                    arrays->values_out_pitch},
            .count = {shape->length, plan->base.count_source},
            .order = pp_sort_order(spec->key, plan->base.flags & PARPRIM_DESCENDING),
            .mask = pp_sorted_bits(spec),
            .value_bytes = (uint32_t)spec->value_bytes,
            .value_unit = pp_unit_dividing((uintptr_t)values_in | (uintptr_t)arrays->values_out |
                                           spec->value_bytes),
            .by_value = spec->value_bytes > 0,
            .seed = sort->seed,
            .greatest_number = (uint32_t)(shape->buckets - 1),
            .faults = shape->buckets ? plan->base.faults : (struct pp_fault_sink){0},
        }};

    /* Ranking cannot work in place, so it reads a copy: a partition into one bucket. */
    if (job.layout.copy.buckets &&
        (arrays->keys_in == arrays->keys_out || (values_in && values_in == arrays->values_out))) {
        PP_TRY(partition(&job, &job.layout.copy));
        job.arguments.in = job.arguments.scratch;
    }
    return sort_level(&job, job.layout.levels);
}
