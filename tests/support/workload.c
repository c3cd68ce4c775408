/* The list of workloads, those of scans, and the jobs that run them. */
#include "tests/support/workload.h"

#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/recipe.h"
#include "tests/support/reference.h"

#include <inttypes.h>

static void plan_scan(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_scan(context, &job->plan, type_of(job)->id, PARPRIM_SUM, job->max_count, 0));
}

static void prepare_scan(struct job *job)
{
    const struct type *type = type_of(job);
    fill_scan_input(type, PARPRIM_SUM, 0, job->input, job->count, job->seed);
    reference_scan(type, PARPRIM_SUM, 0, declare_output(job, 0, type->bytes, job->count),
                   job->input, job->count);
}

static void run_scan(const struct job *job, void *stream)
{
    MUST(parprim_scan(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

static const struct recipe scan_recipe = {plan_scan, prepare_scan, run_scan, true};

const struct workload workloads[WORKLOAD_COUNT] = {
    {"integer scan", &scan_recipe, PARPRIM_U32, .is_first = true},
    {"float scan", &scan_recipe, .type = PARPRIM_F64},
    {"reduce", &reduce_recipe, .type = PARPRIM_F32},
    {"reduce of segments", &reduce_segments_recipe, .type = PARPRIM_I32},
    {"reduce by key", &reduce_by_key_recipe, .type = PARPRIM_U32},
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
    {"select", &select_recipe, PARPRIM_U8, .value_bytes = 4},
    {"run-length encoding", &unique_recipe, .type = PARPRIM_U16},
    {"difference", &difference_recipe, .type = PARPRIM_U32},
    {"histogram", &histogram_recipe, .type = PARPRIM_U32},
    {"multimap", &join_recipe, PARPRIM_U32, .value_bytes = 4},
    {"id table", &ids_recipe, .type = PARPRIM_U64},
    {"BWT", &bwt_recipe, PARPRIM_U64, .value_bytes = 4},                /* as its inner sort */
    {"inverse BWT", &inverse_bwt_recipe, PARPRIM_U8, .value_bytes = 4}, /* as its inner sort */
    {"string sort", &strings_recipe, PARPRIM_U64, .value_bytes = 4},    /* as its inner sort */
    {"CSR product", &csr_recipe, .type = PARPRIM_U32},
    {"tridiagonal system", &tridiagonal_recipe, .type = PARPRIM_F32},
    {"move-to-front", &move_to_front_recipe, .type = PARPRIM_U8},
    {"Huffman coding", &huffman_recipe, .type = PARPRIM_U8},
    {"list ranking", &list_rank_recipe, .type = PARPRIM_U32},
    {"random words", &random_recipe, .type = PARPRIM_U32},
    {"table churn", &churn_recipe, PARPRIM_U32, .value_bytes = 4, .is_first = true},
    {"table entries", &entries_recipe, PARPRIM_U64, .value_bytes = 8, .unordered = true},
};

size_t job_array_bytes(const struct job *job)
{
    const size_t items = job->room > 300 ? job->room : 300; /* a histogram of bytes must fit */
    return (type_of(job)->bytes > 8 || job->workload->value_bytes > 8 ? 16 : 8) * items;
}

bool job_takes_count_source(const struct job *job)
{
    return job->workload->recipe->takes_count_source;
}

struct job job_create(const struct backend *backend, const struct workload *workload, size_t count)
{
    struct job job = {.workload = workload, .room = count, .count = count, .max_count = count};
    const size_t bytes = job_array_bytes(&job);
    job.input = case_alloc(2 * bytes);
    job.scratch = case_alloc(2 * bytes);
    job.staged = array_create(backend, 2 * bytes);
    job.in = array_create(backend, 2 * bytes);
    for (size_t i = 0; i < LENGTH(job.outputs); i++) {
        job.outputs[i].array = array_create(backend, bytes);
        job.outputs[i].expected = case_alloc(bytes);
    }
    return job;
}

static void label(const struct job *job)
{
    tap_label("%s, count %zu, seed %" PRIu64, job->workload->name, job->count, job->seed);
}

void job_plan(struct job *job, parprim_context *context)
{
    label(job);
    job->workload->recipe->plan(job, context);
}

void job_unplan(struct job *job)
{
    MUST(parprim_plan_destroy(job->plan));
    MUST(parprim_table_destroy(job->table));
    job->plan = NULL;
    job->table = NULL;
}

void job_load(struct job *job, uint64_t seed)
{
    job->seed = seed;
    label(job);
    job->workload->recipe->prepare(job);
    array_put(&job->staged, job->input, 2 * job_array_bytes(job), 0);
    array_put(&job->in, NULL, 2 * job_array_bytes(job), 0);
    for (struct job_output *out = job->outputs; out < job->outputs + LENGTH(job->outputs); out++)
        array_put(&out->array, NULL, job_array_bytes(job), 0);
}

void job_run(const struct job *job, void *stream)
{
    label(job);
    MUST(parprim_copy(job->in.backend.context, job->in.data, job->staged.data, job->in.bytes,
                      stream));
    job->workload->recipe->run(job, stream);
}

static void sort_output(struct job *job, struct job_output *out)
{
    void *sorted = job->scratch;
    reference_sort(type_of(job), 0, 0, sorted, NULL, array_get(&out->array, "first output"), NULL,
                   out->count);
    array_put(&out->array, sorted, out->count * out->item_bytes, 0);
}

void job_check(struct job *job)
{
    label(job);
    if (job->workload->unordered)
        sort_output(job, &job->outputs[0]);
    for (struct job_output *out = job->outputs; out < job->outputs + LENGTH(job->outputs); out++)
        array_expect(&out->array, out == job->outputs ? "first output" : "second output",
                     out->expected, out->item_bytes, out->count, NULL);
}

void job_verify(struct job *job, uint64_t seed)
{
    job_load(job, seed);
    job_run(job, job->in.backend.stream);
    job_check(job);
}

void verify_workloads(const struct backend *backend, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        struct job job = job_create(backend, &workloads[i], count);
        job_plan(&job, backend->context);
        job_verify(&job, seed + i);
        job_unplan(&job);
    }
}
