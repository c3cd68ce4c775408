/* Filling the three kinds of table. The plans that this takes last only as long as the call. */
#include "lib/cudpp/table.h"

enum { SELECT, SORT, UNIQUE, SCAN, SEQUENCE, SCATTER, STEPS };

static CUDPPResult build_map(struct table *table, const void *keys, const void *values, size_t n)
{
    CALL(parprim_table_reserve(table->lookup, n, LEGACY_STREAM));
    CALL(parprim_table_insert(table->lookup, keys, values, n, LEGACY_STREAM));
    return result_of(
        parprim_table_erase(table->lookup, &table->cells->reserved_key, 1, LEGACY_STREAM));
}

static CUDPPResult read_count(const struct table *table, size_t *count)
{
    CALL(parprim_copy(table->context, count, &table->cells->count, sizeof *count, LEGACY_STREAM));
    return result_of(parprim_synchronize(table->context, LEGACY_STREAM));
}

/* Ids cannot be erased, so the reserved key is left out beforehand. */
static CUDPPResult build_ids(struct table *table, parprim_plan **steps, const void *keys, size_t n)
{
    size_t kept = 0;
    CALL(parprim_plan_select_if(table->context, &steps[SELECT], PARPRIM_U32, PARPRIM_NE, n, 0));
    TRY(block_reserve(table->context, &table->scratch, n * sizeof(uint32_t)));
    CALL(parprim_select_if(steps[SELECT], table->scratch.data, &table->cells->count, keys,
                           &CUDPP_HASH_KEY_NOT_FOUND, n, LEGACY_STREAM));
    TRY(read_count(table, &kept));
    CALL(parprim_table_reserve(table->lookup, kept, LEGACY_STREAM));
    CALL(parprim_table_number(table->lookup, NULL, table->scratch.data, kept, LEGACY_STREAM));
    return result_of(parprim_table_size(table->lookup, &table->key_count, LEGACY_STREAM));
}

/* Writes each run's start and length side by side. `lengths` is overwritten. */
static CUDPPResult write_ranges(struct table *table, parprim_plan **steps, uint32_t *lengths,
                                uint64_t *places, size_t runs)
{
    static const uint64_t first = 0, step = 2;
    parprim_context *context = table->context;
    uint32_t *ranges = table->ranges.data;
    CALL(parprim_plan_sequence(context, &steps[SEQUENCE], PARPRIM_U64, runs, 0));
    CALL(parprim_plan_scatter(context, &steps[SCATTER], sizeof *ranges, runs,
                              PARPRIM_INDEX_64 | PARPRIM_DISTINCT_INDICES));
    CALL(parprim_plan_scan(context, &steps[SCAN], PARPRIM_U32, PARPRIM_SUM, runs,
                           PARPRIM_EXCLUSIVE));
    CALL(parprim_sequence(steps[SEQUENCE], places, &first, &step, runs, LEGACY_STREAM));
    CALL(parprim_scatter(steps[SCATTER], ranges + 1, lengths, places, runs, 2 * runs - 1,
                         LEGACY_STREAM));
    CALL(parprim_scan(steps[SCAN], lengths, lengths, runs, LEGACY_STREAM));
    return result_of(
        parprim_scatter(steps[SCATTER], ranges, lengths, places, runs, 2 * runs, LEGACY_STREAM));
}

static CUDPPResult build_runs(struct table *table, parprim_plan **steps, const void *keys,
                              const void *values, size_t n)
{
    parprim_context *context = table->context;
    CALL(parprim_plan_sort(context, &steps[SORT], PARPRIM_U32, sizeof(uint32_t), n, 0));
    CALL(parprim_plan_unique(context, &steps[UNIQUE], PARPRIM_U32, n, 0));
    TRY(block_reserve(context, &table->values, n * sizeof(uint32_t)));
    TRY(block_reserve(context, &table->ranges, n * sizeof(uint64_t)));
    TRY(block_reserve(context, &table->scratch, n * (sizeof(uint64_t) + 2 * sizeof(uint32_t))));

    uint64_t *places = table->scratch.data; /* the sorted keys come first */
    uint32_t *distinct = (uint32_t *)(places + n), *lengths = distinct + n;
    size_t runs = 0;
    CALL(parprim_sort(steps[SORT], places, table->values.data, keys, values, n, LEGACY_STREAM));
    CALL(parprim_unique(steps[UNIQUE], distinct, lengths, &table->cells->count, places, n,
                        LEGACY_STREAM));
    TRY(read_count(table, &runs));
    TRY(write_ranges(table, steps, lengths, places, runs));
    TRY(build_map(table, distinct, table->ranges.data, runs));
    table->value_count = n;
    table->key_count = runs;
    return CUDPP_SUCCESS;
}

static CUDPPResult build(struct table *table, parprim_plan **steps, const void *keys,
                         const void *values, size_t n)
{
    table->value_count = table->key_count = 0;
    CALL(parprim_table_clear(table->lookup, LEGACY_STREAM));
    if (n == 0)
        return CUDPP_SUCCESS;
    if (table->type == CUDPP_BASIC_HASH_TABLE)
        return build_map(table, keys, values, n);
    if (table->type == CUDPP_COMPACTING_HASH_TABLE)
        return build_ids(table, steps, keys, n);
    return build_runs(table, steps, keys, values, n);
}

CUDPPResult table_rebuild(struct table *table, const void *keys, const void *values, size_t n)
{
    parprim_plan *steps[STEPS] = {NULL};
    const CUDPPResult result = build(table, steps, keys, values, n);
    for (int i = 0; i < STEPS; i++)
        (void)parprim_plan_destroy(steps[i]);
    (void)parprim_free(table->context, table->scratch.data);
    table->scratch = (struct block){NULL, 0};
    TRY(result);
    return result_of(parprim_synchronize(table->context, LEGACY_STREAM));
}
