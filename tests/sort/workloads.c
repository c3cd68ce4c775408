/* One typical use of each call of the sort family. Successive seeds need different strategies,
 * which a graph must not have fixed at capture. */
#include "tests/sort/reference.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/workload.h"

enum { SEGMENTS = 600, MEDIUM_SEGMENT_PERIOD = 64, MOST_TINY_LENGTH = 32 };
enum { ROWS = 10, MOST_K = 100, BUCKETS = 77 };

static size_t width_of(const struct job *job)
{
    return job->workload->value_bytes;
}

static unsigned flags_of(const struct job *job)
{
    return job->workload->flags;
}

static void *item_at(void *items, size_t bytes, size_t index)
{
    return (unsigned char *)items + bytes * index;
}

/* Keys of 4 bytes leave room for as many 32-bit numbers before the values. */
static uint32_t *numbers_in(const struct job *job, void *input)
{
    return item_at(input, 4, job->room);
}

static void fill_varying_keys(const struct job *job, const struct type *type, void *keys,
                              size_t count)
{
    static const enum distribution turns[] = {UNIFORM, GIANT_BUCKET, FEW_DISTINCT};
    fill_keys(type, turns[job->seed % LENGTH(turns)], keys, count, job->seed);
}

static void fill_pairs(struct job *job)
{
    fill_varying_keys(job, type_of(job), job->input, job->count);
    fill_values(width_of(job), values_in(job, job->input), job->count);
}

/* Both outputs have `count` items, which are expected to be untouched unless they are set. */
static void declare_pairs(struct job *job, size_t count)
{
    const size_t key_bytes = type_of(job)->bytes, width = width_of(job);
    memset(declare_output(job, 0, key_bytes, count), POISON, key_bytes * count);
    memset(declare_output(job, 1, width, width ? count : 0), POISON, width * count);
}

/* Sorts the input's pairs from `first` on, into arrays of the same layout as the outputs. */
static void sort_run(const struct job *job, void *keys, void *values, size_t first, size_t length)
{
    const size_t key_bytes = type_of(job)->bytes, width = width_of(job);
    reference_sort(type_of(job), width, flags_of(job) & PARPRIM_DESCENDING,
                   item_at(keys, key_bytes, first), item_at(values, width, first),
                   item_at(job->input, key_bytes, first),
                   item_at(values_in(job, job->input), width, first), length);
}

static void expect_sorted_run(struct job *job, size_t first, size_t length)
{
    sort_run(job, job->outputs[0].expected, job->outputs[1].expected, first, length);
}

static void plan_sort(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_sort(context, &job->plan, job->workload->type, width_of(job), job->max_count,
                           flags_of(job)));
}

static void prepare_sort(struct job *job)
{
    fill_pairs(job);
    for (size_t i = 0; flags_of(job) & PARPRIM_INDICES && i < job->count; i++)
        set_item(values_in(job, job->input), width_of(job), i, i);
    declare_pairs(job, job->count);
    expect_sorted_run(job, 0, job->count);
}

static void run_sort(const struct job *job, void *stream)
{
    const void *values = flags_of(job) & PARPRIM_INDICES ? NULL : values_in(job, job->in.data);
    STEP(parprim_sort(job->plan, device_output(job, 0), device_output(job, 1), job->in.data, values,
                      job->count, stream));
}

static const struct recipe sort_recipe = {plan_sort, prepare_sort, run_sort, true};

/* Past the count, the outputs keep what was copied there. */
static void prepare_in_place(struct job *job)
{
    const size_t key_bytes = type_of(job)->bytes, width = width_of(job);
    fill_pairs(job);
    memcpy(declare_output(job, 0, key_bytes, job->room), job->input, key_bytes * job->room);
    memcpy(declare_output(job, 1, width, job->room), values_in(job, job->input), width * job->room);
    expect_sorted_run(job, 0, job->count);
}

static void run_in_place(const struct job *job, void *stream)
{
    parprim_context *context = job->in.backend.context;
    void *keys = device_output(job, 0), *values = device_output(job, 1);
    STEP(parprim_copy(context, keys, job->in.data, type_of(job)->bytes * job->room, stream));
    STEP(parprim_copy(context, values, values_in(job, job->in.data), width_of(job) * job->room,
                      stream));
    STEP(parprim_sort(job->plan, keys, values, keys, values, job->count, stream));
}

static const struct recipe in_place_recipe = {plan_sort, prepare_in_place, run_in_place, true};

/* Fewer only where their offsets would not fit. */
static size_t segments_of(const struct job *job)
{
    return lesser(SEGMENTS, job->room - 1);
}

static void plan_segments(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_sort_segments(context, &job->plan, job->workload->type, width_of(job),
                                    job->max_count, SEGMENTS, flags_of(job)));
}

/* Most are tiny, a few medium, and one takes the rest: a third of the items or more. */
static void fill_offsets(const struct job *job, uint32_t *offsets, size_t segments)
{
    const size_t most_tiny = lesser(1 + job->count / (4 * SEGMENTS), MOST_TINY_LENGTH);
    uint64_t random = job->seed;
    const size_t large = random_below(&random, segments);
    size_t total = 0;
    offsets[0] = 0;
    for (size_t s = 0; s < segments; s++) {
        const size_t most = s % MEDIUM_SEGMENT_PERIOD ? most_tiny : job->count / 32;
        total += lesser(random_below(&random, most + 1), job->count * 2 / 3 - total);
        offsets[s + 1] = (uint32_t)total;
    }
    for (size_t s = large; s < segments; s++)
        offsets[s + 1] += (uint32_t)(job->count - total);
}

static void prepare_segments(struct job *job)
{
    uint32_t *offsets = numbers_in(job, job->input);
    fill_pairs(job);
    fill_offsets(job, offsets, segments_of(job));
    declare_pairs(job, job->count);
    for (size_t s = 0; s < segments_of(job); s++)
        expect_sorted_run(job, offsets[s], offsets[s + 1] - offsets[s]);
}

static void run_segments(const struct job *job, void *stream)
{
    STEP(parprim_sort_segments(job->plan, device_output(job, 0), device_output(job, 1),
                               job->in.data, values_in(job, job->in.data),
                               numbers_in(job, job->in.data), job->count, segments_of(job),
                               stream));
}

static const struct recipe segments_recipe = {plan_segments, prepare_segments, run_segments, false};

/* A row has one item of padding. */
static size_t pitch_of(size_t count)
{
    return count / ROWS;
}

static size_t length_of(size_t count)
{
    return pitch_of(count) - 1;
}

static void plan_rows(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_sort_rows(context, &job->plan, job->workload->type, width_of(job),
                                length_of(job->max_count), ROWS, flags_of(job)));
}

static void prepare_rows(struct job *job)
{
    fill_pairs(job);
    declare_pairs(job, job->count);
    for (size_t row = 0; row < ROWS; row++)
        expect_sorted_run(job, row * pitch_of(job->count), length_of(job->count));
}

static void run_rows(const struct job *job, void *stream)
{
    STEP(parprim_sort_rows(job->plan, device_output(job, 0), device_output(job, 1), job->in.data,
                           values_in(job, job->in.data), length_of(job->count), ROWS,
                           pitch_of(job->count), stream));
}

static const struct recipe rows_recipe = {plan_rows, prepare_rows, run_rows, false};

static size_t k_of(size_t count)
{
    return lesser(length_of(count) / 4, MOST_K);
}

static void plan_top_k(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_top_k(context, &job->plan, job->workload->type, width_of(job),
                            k_of(job->max_count), length_of(job->max_count), ROWS, flags_of(job)));
}

static void prepare_top_k(struct job *job)
{
    const size_t k = k_of(job->count);
    prepare_rows(job);
    for (struct job_output *out = job->outputs; out < job->outputs + LENGTH(job->outputs); out++) {
        for (size_t row = 0; row < ROWS; row++)
            memmove(item_at(out->expected, out->item_bytes, row * k),
                    item_at(out->expected, out->item_bytes, row * pitch_of(job->count)),
                    out->item_bytes * k);
        out->count = ROWS * k;
    }
}

static void run_top_k(const struct job *job, void *stream)
{
    STEP(parprim_top_k(job->plan, device_output(job, 0), device_output(job, 1), job->in.data,
                       values_in(job, job->in.data), k_of(job->count), length_of(job->count), ROWS,
                       pitch_of(job->count), stream));
}

static const struct recipe top_k_recipe = {plan_top_k, prepare_top_k, run_top_k, false};

static void plan_multisplit(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_multisplit(context, &job->plan, job->workload->type, 0, job->max_count,
                                 BUCKETS, flags_of(job)));
}

/* The second output has the offsets. */
static void prepare_multisplit(struct job *job)
{
    const struct type *number = &types[PARPRIM_U32];
    const size_t key_bytes = type_of(job)->bytes;
    uint32_t *bucket_of = values_in(job, job->input);
    uint32_t *offsets = memset(declare_output(job, 1, 4, BUCKETS + 1), 0, 4 * (BUCKETS + 1));
    fill_values(key_bytes, job->input, job->count);
    fill_varying_keys(job, number, bucket_of, job->count);
    for (size_t i = 0; i < job->count; i++) {
        bucket_of[i] %= BUCKETS;
        offsets[bucket_of[i] + 1]++;
    }
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        offsets[bucket + 1] += offsets[bucket];
    reference_sort(number, key_bytes, 0, job->scratch,
                   declare_output(job, 0, key_bytes, job->count), bucket_of, job->input,
                   job->count);
}

static void run_multisplit(const struct job *job, void *stream)
{
    STEP(parprim_multisplit(job->plan, device_output(job, 0), NULL, device_output(job, 1),
                            job->in.data, NULL, values_in(job, job->in.data), job->count, BUCKETS,
                            stream));
}

static const struct recipe multisplit_recipe = {plan_multisplit, prepare_multisplit, run_multisplit,
                                                true};

static void plan_merge(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_merge(context, &job->plan, job->workload->type, width_of(job), job->max_count,
                            flags_of(job)));
}

/* The first third of the input is merged with the rest. */
static void prepare_merge(struct job *job)
{
    const size_t third = job->count / 3;
    void *spare = job->scratch;
    prepare_sort(job);
    sort_run(job, spare, values_in(job, spare), 0, third);
    sort_run(job, spare, values_in(job, spare), third, job->count - third);
    memcpy(job->input, spare, 2 * job_array_bytes(job));
}

static void run_merge(const struct job *job, void *stream)
{
    const size_t third = job->count / 3;
    void *keys = job->in.data, *values = values_in(job, keys);
    STEP(parprim_merge(job->plan, device_output(job, 0), device_output(job, 1), keys, values,
                       item_at(keys, type_of(job)->bytes, third),
                       item_at(values, width_of(job), third), third, job->count - third, stream));
}

static const struct recipe merge_recipe = {plan_merge, prepare_merge, run_merge, false};

static void plan_search(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_search(context, &job->plan, job->workload->type, job->max_count,
                             flags_of(job)));
}

/* The sorted array has each multiple of a step twice, so a division gives the bounds. */
static void prepare_search(struct job *job)
{
    const size_t key_bytes = type_of(job)->bytes;
    const uint64_t step = 1 + job->seed % 3;
    uint32_t *bounds = declare_output(job, 0, 4, job->count);
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->room; i++)
        set_item(values_in(job, job->input), key_bytes, i, i / 2 * step);
    for (size_t i = 0; i < job->count; i++) {
        const uint64_t query = random_below(&random, (job->room / 2 + 2) * step);
        set_item(job->input, key_bytes, i, query);
        bounds[i] = (uint32_t)lesser(2 * ((query + step - 1) / step), job->room);
    }
    declare_output(job, 1, 1, 0);
}

static void run_search(const struct job *job, void *stream)
{
    STEP(parprim_search(job->plan, device_output(job, 0), job->in.data,
                        values_in(job, job->in.data), job->count, job->room, stream));
}

static const struct recipe search_recipe = {plan_search, prepare_search, run_search, true};

/* The keys are the indices. A prime stride above any test's room makes them distinct. */
static void prepare_permutation(struct job *job, bool scatters)
{
    const uint64_t stride = 4294967291;
    const size_t width = width_of(job);
    void *items = values_in(job, job->input);
    void *out = memset(declare_output(job, 0, width, job->room), POISON, width * job->room);
    fill_values(width, items, job->room);
    for (size_t i = 0; i < job->count; i++) {
        const size_t index = (i + job->seed) * stride % job->room;
        set_item(job->input, type_of(job)->bytes, i, index);
        copy_item(out, scatters ? index : i, items, scatters ? i : index, width);
    }
    declare_output(job, 1, 1, 0);
}

static void plan_gather(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_gather(context, &job->plan, width_of(job), job->max_count, flags_of(job)));
}

static void prepare_gather(struct job *job)
{
    prepare_permutation(job, false);
}

static void run_gather(const struct job *job, void *stream)
{
    STEP(parprim_gather(job->plan, device_output(job, 0), values_in(job, job->in.data),
                        job->in.data, job->count, job->room, stream));
}

static const struct recipe gather_recipe = {plan_gather, prepare_gather, run_gather, true};

static void plan_scatter(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_scatter(context, &job->plan, width_of(job), job->max_count, flags_of(job)));
}

static void prepare_scatter(struct job *job)
{
    prepare_permutation(job, true);
}

static void run_scatter(const struct job *job, void *stream)
{
    STEP(parprim_scatter(job->plan, device_output(job, 0), values_in(job, job->in.data),
                         job->in.data, job->count, job->room, stream));
}

static const struct recipe scatter_recipe = {plan_scatter, prepare_scatter, run_scatter, true};

const struct workload sort_workloads[] = {
    {"sort of 32-bit keys", &sort_recipe, .type = PARPRIM_U32},
    {"sort of 64-bit keys", &sort_recipe, .type = PARPRIM_I64},
    {"sort of 16-bit keys", &sort_recipe, .type = PARPRIM_F16},
    {"sort of pairs", &sort_recipe, PARPRIM_F32, .value_bytes = 8, .is_first = true},
    {"argsort", &sort_recipe, PARPRIM_F64, PARPRIM_INDICES, .value_bytes = 4},
    {"sort of wide values in place", &in_place_recipe, PARPRIM_I32, .value_bytes = 12},
    {"sort of 128-bit keys", &sort_recipe, .type = PARPRIM_U128},
    {"sort of segments", &segments_recipe, PARPRIM_U32, .value_bytes = 4},
    {"sort of rows", &rows_recipe, .type = PARPRIM_F32},
    {"top-k", &top_k_recipe, PARPRIM_F32, PARPRIM_DESCENDING, .value_bytes = 8},
    {"multisplit", &multisplit_recipe, .type = PARPRIM_U32},
    {"merge", &merge_recipe, PARPRIM_I32, .value_bytes = 4},
    {"search", &search_recipe, .type = PARPRIM_U64},
    {"gather", &gather_recipe, PARPRIM_U32, .value_bytes = 8},
    {"scatter", &scatter_recipe, PARPRIM_U64, PARPRIM_INDEX_64, .value_bytes = 4},
    {"scatter of wide items", &scatter_recipe, PARPRIM_U32, .value_bytes = 12},
    {0},
};
