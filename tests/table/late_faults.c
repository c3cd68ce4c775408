/* Faults that a table's kernels note at awkward moments. The stand-in for CUDA runs no kernel, so
 * the cases take the fault sink from a launch's arguments and write to it themselves. They are part
 * of tests/runtime/faults/guest. */
#include "kernels/table/hash/steps.h"
#include "kernels/table/multimap/steps.h"
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/stand_in.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/refusal.h"

static struct backend open_stand_in(uint32_t **data)
{
    stand_in_select(stand_in_retain(0));
    const struct backend gpu = with_new_context(&(struct backend){.device = 0, .is_gpu = true});
    stand_in.stream = gpu.stream;
    MUST(parprim_alloc(gpu.context, (void **)data, 2 * sizeof **data, PARPRIM_MEMORY_DEVICE));
    return gpu;
}

static struct pp_fault_sink last_sink;

static void keep_step_sink(const void *arguments)
{
    last_sink = ((const struct pp_hash_arguments *)arguments)->faults;
}

static void keep_overflow_sink(const void *arguments)
{
    last_sink = ((const struct pp_multimap_arguments *)arguments)->overflow;
}

/* Queues a call whose kernel the case can then make meet a fault, at any moment. */
static struct pp_fault_sink queue_keys_of(parprim_table *table, uint32_t *data, void *stream)
{
    stand_in.on_launch = keep_step_sink;
    MUST(parprim_table_keys_of(table, data, data + 1, 1, stream));
    stand_in.on_launch = NULL;
    return last_sink;
}

TEST("stand-in: faults that are noted late", ON_HOST)
{
    uint32_t *data = NULL;
    const struct backend gpu = open_stand_in(&data);
    parprim_context *context = gpu.context;
    void *first = gpu.stream, *second = with_new_stream(&gpu).stream;
    parprim_table *table = NULL;
    MUST(parprim_table_create_ids(context, &table, PARPRIM_U32, PARPRIM_U32, 10, 0));

    /* Each stream has its own report, and a kernel that goes on noting its fault has only one. */
    const struct pp_fault_sink on_first = queue_keys_of(table, data, first);
    pp_note_fault(queue_keys_of(table, data, second), PP_FAULT_ID, 22);
    MUST(parprim_synchronize(context, first));
    pp_note_fault(on_first, PP_FAULT_ID, 11);
    FAILS(parprim_table_keys_of(table, data, data + 1, 1, first), PARPRIM_ERROR_DATA, "11");
    pp_note_fault(on_first, PP_FAULT_ID, 11);
    MUST(parprim_synchronize(context, first));
    MUST(parprim_table_number(table, NULL, data, 1, second));
    FAILS(parprim_synchronize(context, second), PARPRIM_ERROR_DATA,
          "parprim_table_keys_of, ids[22]");

    /* A graph may run on any stream, and meet its fault at each replay. */
    stand_in.capturing_stream = first;
    const struct pp_fault_sink in_graph = queue_keys_of(table, data, first);
    stand_in.capturing_stream = NULL;
    for (int replay = 0; replay < 2; replay++) {
        pp_note_fault(in_graph, PP_FAULT_ID, 33);
        FAILS(parprim_synchronize(context, second), PARPRIM_ERROR_DATA, "parprim_table_keys_of");
    }

    /* A serial number that was reported comes round again. */
    struct pp_fault_sink later;
    do
        later = queue_keys_of(table, data, first);
    while (later.serial != on_first.serial);
    pp_note_fault(later, PP_FAULT_ID, 44);
    FAILS(parprim_table_destroy(table), PARPRIM_ERROR_DATA, "44");
    MUST(parprim_context_destroy(gpu.context));
    CHECK_EQUAL(held[DEVICE_OBJECTS], 0);
}

TEST("stand-in: an overflow that is noted after a clear", ON_HOST)
{
    uint32_t *data = NULL;
    const struct backend gpu = open_stand_in(&data);
    parprim_table *table = NULL;
    MUST(parprim_table_create_multimap(gpu.context, &table, PARPRIM_U32, PARPRIM_U32, 1, 0));
    stand_in.on_launch = keep_overflow_sink;
    MUST(parprim_table_insert(table, data, data, 2, gpu.stream));
    const struct pp_fault_sink before_clear = last_sink;
    MUST(parprim_table_clear(table, gpu.stream));
    MUST(parprim_table_insert(table, data, data, 2, gpu.stream));

    pp_note_fault(before_clear, PP_FAULT_OVERFLOW, 1);
    MUST(parprim_synchronize(gpu.context, gpu.stream));

    /* This time a query comes between the batch and the clear. */
    const struct pp_fault_sink before_query = last_sink;
    stand_in.on_launch = NULL;
    MUST(parprim_table_entries(table, data, NULL, NULL, 1, gpu.stream));
    MUST(parprim_table_clear(table, gpu.stream));
    pp_note_fault(before_query, PP_FAULT_OVERFLOW, 1);
    FAILS(parprim_table_destroy(table), PARPRIM_ERROR_FULL, "capacity");
    MUST(parprim_context_destroy(gpu.context));
    CHECK_EQUAL(held[DEVICE_OBJECTS], 0);
}
