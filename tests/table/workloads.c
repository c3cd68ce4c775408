/* The workloads of tables. */
#include "tests/sort/reference.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/workload.h"

static void plan_table(struct job *job, parprim_context *context)
{
    const parprim_type value = job->workload->value_bytes == 8 ? PARPRIM_U64 : PARPRIM_U32;
    STEP(parprim_table_create(context, &job->table, type_of(job)->id, value, job->max_count,
                              PARPRIM_TABLE_DENSE));
}

/* An odd multiplier keeps the keys distinct at any width. */
static void fill_distinct_pairs(struct job *job)
{
    const uint64_t first = scramble(job->seed);
    for (size_t i = 0; i < job->count; i++)
        set_item(job->input, type_of(job)->bytes, i, (first + i) * 0xd1342543de82ef95);
    fill_values(job->workload->value_bytes, values_in(job, job->input), job->count);
}

static void prepare_churn(struct job *job)
{
    const size_t bytes = job->workload->value_bytes;
    void *values = declare_output(job, 0, bytes, job->count);
    uint8_t *found = declare_output(job, 1, 1, job->count);
    fill_distinct_pairs(job);
    memset(values, POISON, bytes * job->count);
    for (size_t i = 0; i < job->count; i++) {
        const uint64_t value = get_item(values_in(job, job->input), bytes, i);
        found[i] = i >= job->count / 4;
        if (found[i])
            set_item(values, bytes, i, i < job->count / 2 ? 2 * value : value);
    }
}

/* It ends by erasing rather than clearing, so each run inherits the slots that the last used. */
static void run_churn(const struct job *job, void *stream)
{
    const void *keys = job->in.data;
    const void *values = values_in(job, job->in.data);
    STEP(parprim_table_insert(job->table, keys, values, job->count / 2, stream));
    STEP(parprim_table_accumulate(job->table, PARPRIM_SUM, keys, values, job->count, stream));
    STEP(parprim_table_erase(job->table, keys, job->count / 4, stream));
    STEP(parprim_table_find(job->table, device_output(job, 0), device_output(job, 1), keys,
                            job->count, stream));
    STEP(parprim_table_erase(job->table, keys, job->count, stream));
}

static const struct recipe churn_recipe = {plan_table, prepare_churn, run_churn, false};

static void prepare_entries(struct job *job)
{
    const struct type *type = type_of(job);
    fill_distinct_pairs(job);
    reference_sort(type, 0, 0, declare_output(job, 0, type->bytes, job->count), NULL, job->input,
                   NULL, job->count);
    set_item(declare_output(job, 1, 8, 1), 8, 0, job->count);
}

static void run_entries(const struct job *job, void *stream)
{
    STEP(parprim_table_clear(job->table, stream));
    STEP(parprim_table_insert(job->table, job->in.data, values_in(job, job->in.data), job->count,
                              stream));
    STEP(parprim_table_entries(job->table, device_output(job, 0), NULL, device_output(job, 1),
                               job->count, stream));
}

static void sort_keys(struct job *job)
{
    struct job_output *out = &job->outputs[0];
    reference_sort(type_of(job), 0, 0, job->scratch, NULL, FETCH(&out->array), NULL, out->count);
    array_put(&out->array, job->scratch, out->count * out->item_bytes, 0);
}

static const struct recipe entries_recipe = {plan_table, prepare_entries, run_entries, false};

static void plan_join(struct job *job, parprim_context *context)
{
    STEP(parprim_table_create_multimap(context, &job->table, type_of(job)->id, PARPRIM_U32,
                                       job->max_count, PARPRIM_INDEX_64));
}

/* The first half of the pairs goes in twice, and all of the keys are then asked for. */
static void prepare_join(struct job *job)
{
    const size_t bytes = job->workload->value_bytes, matches = job->count / 2 * 2;
    uint64_t *queries = declare_output(job, 0, 8, matches);
    void *values = declare_output(job, 1, bytes, matches);
    fill_distinct_pairs(job);
    for (size_t i = 0; i < matches; i++) {
        queries[i] = i / 2;
        set_item(values, bytes, i, get_item(values_in(job, job->input), bytes, i / 2));
    }
}

static void run_join(const struct job *job, void *stream)
{
    STEP(parprim_table_clear(job->table, stream));
    for (int copy = 0; copy < 2; copy++)
        STEP(parprim_table_insert(job->table, job->in.data, values_in(job, job->in.data),
                                  job->count / 2, stream));
    STEP(parprim_table_matches(job->table, device_output(job, 0), device_output(job, 1), NULL,
                               job->in.data, job->count, job->count, stream));
}

static const struct recipe join_recipe = {plan_join, prepare_join, run_join, false};

static void plan_ids(struct job *job, parprim_context *context)
{
    STEP(parprim_table_create_ids(context, &job->table, type_of(job)->id, PARPRIM_U32,
                                  job->max_count, 0));
}

static void prepare_ids(struct job *job)
{
    const size_t bytes = type_of(job)->bytes;
    fill_distinct_pairs(job);
    memcpy(declare_output(job, 0, bytes, job->count), job->input, bytes * job->count);
    uint32_t *ids = declare_output(job, 1, sizeof *ids, job->count);
    for (size_t i = 0; i < job->count; i++)
        ids[i] = (uint32_t)i;
}

static void run_ids(const struct job *job, void *stream)
{
    void *ids = device_output(job, 1);
    STEP(parprim_table_clear(job->table, stream));
    STEP(parprim_table_number(job->table, ids, job->in.data, job->count, stream));
    STEP(parprim_table_keys_of(job->table, device_output(job, 0), ids, job->count, stream));
}

static const struct recipe ids_recipe = {plan_ids, prepare_ids, run_ids, false};

static void plan_sums(struct job *job, parprim_context *context)
{
    STEP(parprim_table_create(context, &job->table, type_of(job)->id, PARPRIM_F32, job->max_count,
                              0));
}

static void prepare_sums(struct job *job)
{
    float *sums = declare_output(job, 0, sizeof *sums, job->count);
    fill_distinct_pairs(job);
    declare_output(job, 1, 1, 0);
    for (size_t i = 0; i < job->count; i++) {
        const float item = (float)((i + job->seed) % 1000) / 7;
        memcpy((float *)values_in(job, job->input) + i, &item, sizeof item);
        sums[i] = i < job->count / 2 ? 2 * item : item;
    }
}

static void run_sums(const struct job *job, void *stream)
{
    const void *keys = job->in.data, *values = values_in(job, job->in.data);
    STEP(parprim_table_clear(job->table, stream));
    STEP(parprim_table_accumulate(job->table, PARPRIM_SUM, keys, values, job->count / 2, stream));
    STEP(parprim_table_accumulate(job->table, PARPRIM_SUM, keys, values, job->count, stream));
    STEP(parprim_table_find(job->table, device_output(job, 0), NULL, keys, job->count, stream));
}

static const struct recipe sums_recipe = {plan_sums, prepare_sums, run_sums, false};

const struct workload table_workloads[] = {
    {"multimap", &join_recipe, PARPRIM_U32, .value_bytes = 4},
    {"id table", &ids_recipe, .type = PARPRIM_U64},
    {"table of float sums", &sums_recipe, PARPRIM_U32, .value_bytes = 4},
    {"table churn", &churn_recipe, PARPRIM_U32, .value_bytes = 4, .is_first = true},
    {"table entries", &entries_recipe, PARPRIM_U64, .value_bytes = 8, .order_output = sort_keys},
    {0},
};
