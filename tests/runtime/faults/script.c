/* What the sweeps run besides the workloads. */
#include "tests/runtime/faults/script.h"

#include "tests/runtime/faults/attempt.h"

static void attempt_memory(parprim_context *context)
{
    void *block = NULL;
    for (parprim_memory kind = 0; kind <= PARPRIM_MEMORY_UNIFIED; kind++) {
        ATTEMPT(parprim_alloc(context, &block, 100, kind));
        ATTEMPT(parprim_free(context, block));
    }
    ATTEMPT(parprim_alloc(context, &block, 100, PARPRIM_MEMORY_DEVICE));
}

static void attempt_events(parprim_context *context, void *stream)
{
    parprim_event *event = NULL;
    void *other = NULL;
    double seconds = 0;
    ATTEMPT(parprim_stream_create(context, &other));
    ATTEMPT(parprim_stream_destroy(context, other));
    ATTEMPT(parprim_stream_create(context, &other));
    ATTEMPT(parprim_event_create(context, &event));
    ATTEMPT(parprim_event_record(event, stream));
    ATTEMPT(parprim_stream_wait(context, stream, event));
    ATTEMPT(parprim_event_synchronize(event));
    ATTEMPT(parprim_event_elapsed(event, event, &seconds));
    ATTEMPT(parprim_event_destroy(event));
}

static void attempt_lent_workspace(parprim_context *context, void *stream)
{
    enum { COUNT = 20000 };
    static const uint64_t count = COUNT;
    static const uint32_t zeros[COUNT];
    parprim_plan *plan = NULL;
    void *data = NULL;
    void *source = NULL;
    void *workspace = NULL;
    size_t bytes = 0;
    ATTEMPT(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, COUNT,
                              PARPRIM_EXTERNAL_WORKSPACE));
    ATTEMPT(parprim_plan_workspace_bytes(plan, &bytes));
    ATTEMPT(parprim_alloc(context, &workspace, bytes, PARPRIM_MEMORY_DEVICE));
    ATTEMPT(parprim_alloc(context, &source, sizeof count, PARPRIM_MEMORY_DEVICE));
    ATTEMPT(parprim_alloc(context, &data, sizeof zeros, PARPRIM_MEMORY_DEVICE));
    ATTEMPT(parprim_copy(context, source, &count, sizeof count, stream));
    ATTEMPT(parprim_copy(context, data, zeros, sizeof zeros, stream));
    ATTEMPT(parprim_plan_set_workspace(plan, workspace, bytes));
    ATTEMPT(parprim_plan_set_count_source(plan, source));
    ATTEMPT(parprim_scan(plan, data, data, COUNT, stream));
    ATTEMPT(parprim_synchronize(context, stream));
    ATTEMPT(parprim_plan_destroy(plan));
}

static void attempt_waiting_calls(parprim_context *context, bool is_multimap, void *stream)
{
    static const uint32_t one = 1;
    parprim_table *table = NULL;
    void *key = NULL;
    size_t size = 1;
    if (is_multimap)
        ATTEMPT(parprim_table_create_multimap(context, &table, PARPRIM_U32, PARPRIM_U32, 100, 0));
    else
        ATTEMPT(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, 100, 0));
    ATTEMPT(parprim_table_size(table, &size, stream));
    CHECK_EQUAL(size, 0);
    ATTEMPT(parprim_alloc(context, &key, sizeof one, PARPRIM_MEMORY_DEVICE));
    ATTEMPT(parprim_copy(context, key, &one, sizeof one, stream));
    ATTEMPT(parprim_table_insert(table, key, key, 1, stream));
    ATTEMPT(parprim_table_rehash(table, 200, 1, stream));
    ATTEMPT(parprim_table_destroy(table));
}

/* Only the batches that might not fit may wait or allocate. The others leave room to be repeated
 * after a fault. */
static void attempt_growth(parprim_context *context, void *stream)
{
    enum { FIRST = 10, MORE = 100 };
    static const uint32_t zeros[MORE];
    parprim_table *table = NULL;
    void *keys = NULL;
    size_t size = 0;
    ATTEMPT(parprim_table_create_set(context, &table, PARPRIM_U32, FIRST, PARPRIM_TABLE_GROW));
    ATTEMPT(parprim_alloc(context, &keys, sizeof zeros, PARPRIM_MEMORY_DEVICE));
    ATTEMPT(parprim_copy(context, keys, zeros, sizeof zeros, stream));
    ATTEMPT(parprim_table_insert(table, keys, NULL, FIRST / 3, stream));
    ATTEMPT(parprim_table_insert(table, keys, NULL, FIRST / 3, stream));
    ATTEMPT(parprim_table_erase(table, keys, MORE, stream));
    ATTEMPT(parprim_table_size(table, &size, stream));
    ATTEMPT(parprim_table_insert(table, keys, NULL, FIRST / 2, stream));
    batches_grow = true;
    ATTEMPT(parprim_table_insert(table, keys, NULL, MORE, stream));
    batches_grow = false;
    ATTEMPT(parprim_table_clear(table, stream));
    ATTEMPT(parprim_table_insert(table, keys, NULL, MORE / 2, stream));
    ATTEMPT(parprim_table_destroy(table));
}

void attempt_other_calls(parprim_context *context, void *stream)
{
    attempt_memory(context);
    attempt_events(context, stream);
    attempt_lent_workspace(context, stream);
    attempt_waiting_calls(context, false, stream);
    attempt_waiting_calls(context, true, stream);
    attempt_growth(context, stream);
}

void attempt_context(void *device)
{
    parprim_context *context = NULL;
    ATTEMPT(parprim_context_create(&context, *(const int *)device));
    attempt_other_calls(context, NULL);
    ATTEMPT(parprim_context_destroy(context));
}
