/* Tables on the GPU: the storage and launches of kernels/table/table.h. */
#include "kernels/table/table.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/layout.h"
#include "lib/cuda/order.h"
#include "lib/cuda/primitives.h"
#include "lib/cuda/status.h"
#include "lib/types.h"

struct strategy {
    struct pp_kernel update, find, erase, entries;
    size_t bucket_count;
    size_t buckets_at, passed_at; /* in the storage, which begins with the state */
};

static const struct strategy *strategy_of(const parprim_table *table)
{
    return table->strategy;
}

static struct pp_table_state *state_of(const parprim_table *table)
{
    return table->storage.pointer;
}

static parprim_status launch(const parprim_table *table, const struct pp_kernel *kernel,
                             size_t threads, struct pp_table_arguments *arguments, void *stream)
{
    const struct strategy *strategy = strategy_of(table);
    arguments->table = (struct pp_table_view){state_of(table),
                                              pp_part(table->storage.pointer, strategy->buckets_at),
                                              pp_part(table->storage.pointer, strategy->passed_at),
                                              strategy->bucket_count, table->capacity};
    const size_t blocks = pp_min(pp_divide_up(threads, kernel->threads), kernel->resident_blocks);
    return pp_kernel_launch(kernel, blocks, arguments, stream);
}

static parprim_status insert(parprim_table *table, const void *keys, const void *values,
                             size_t count, void *stream)
{
    struct pp_table_arguments arguments = {
        .keys = keys, .values = values, .count = count, .update = PP_TABLE_ASSIGN};
    return launch(table, &strategy_of(table)->update, count, &arguments, stream);
}

/* An empty slot's value is 0, which only a sum can start from. For MIN and MAX a first launch gives
 * each new key one of its values. */
static parprim_status accumulate(parprim_table *table, parprim_op op, const void *keys,
                                 const void *values, size_t count, void *stream)
{
    const struct pp_kernel *kernel = &strategy_of(table)->update;
    struct pp_table_arguments arguments = {.keys = keys, .values = values, .count = count};
    if (op == PARPRIM_SUM) {
        arguments.update =
            pp_types[table->value].is_float ? PP_TABLE_ADD_FLOAT : PP_TABLE_ADD_INTEGER;
    } else {
        arguments.update = PP_TABLE_ASSIGN_IF_NEW;
        PP_TRY(launch(table, kernel, count, &arguments, stream));
        arguments.update = PP_TABLE_KEEP_GREATEST;
        arguments.order = pp_extreme_order(table->value, op);
    }
    return launch(table, kernel, count, &arguments, stream);
}

static parprim_status find(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream)
{
    struct pp_table_arguments arguments = {.keys = keys, .values_out = values_out, .count = count};
    arguments.found_out = found_out;
    return launch(table, &strategy_of(table)->find, count, &arguments, stream);
}

static parprim_status erase(parprim_table *table, const void *keys, size_t count, void *stream)
{
    struct pp_table_arguments arguments = {.keys = keys, .count = count};
    return launch(table, &strategy_of(table)->erase, count, &arguments, stream);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    return pp_cuda_zero(table->storage.pointer, table->storage_bytes, stream);
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    const struct strategy *strategy = strategy_of(table);
    struct pp_table_arguments arguments = {.keys_out = keys_out,
                                           .values_out = values_out,
                                           .count = keys_out || values_out ? out_capacity : 0};
    arguments.count_out = count_out;
    PP_TRY(pp_cuda_zero(&state_of(table)->entries_written, sizeof(pp_u64), stream));
    return launch(table, &strategy->entries, strategy->bucket_count + 1, &arguments, stream);
}

static parprim_status get_size(parprim_table *table, size_t *size, bool *overflowed, void *stream)
{
    const struct pp_backend *backend = table->context->backend;
    struct pp_table_state state;
    PP_TRY(backend->copy(&state, state_of(table), sizeof state, stream));
    PP_TRY(backend->stream_synchronize(stream));
    if (state.overflowed) {
        PP_TRY(pp_cuda_zero(&state_of(table)->overflowed, sizeof state.overflowed, stream));
        PP_TRY(backend->stream_synchronize(stream));
    }
    *size = state.size;
    *overflowed = state.overflowed != 0;
    return PARPRIM_OK;
}

static const struct pp_table_ops ops = {insert, accumulate, find, erase, clear, entries, get_size};

static size_t prime_above(size_t number)
{
    for (size_t candidate = number < 2 ? 2 : number + 1;; candidate++) {
        size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0)
            divisor++;
        if (divisor * divisor > candidate)
            return candidate;
    }
}

parprim_status pp_cuda_plan_table(parprim_table *table)
{
    const struct pp_gpu *gpu = pp_gpu_of(table->context);
    const unsigned key_bytes = pp_types[table->key].bytes;
    const unsigned value_bytes = pp_types[table->value].bytes;
    PP_TRY(pp_check_gpu_count("capacity", table->capacity));
    PP_TRY(pp_new_strategy(&table->strategy, sizeof(struct strategy)));
    struct strategy *strategy = table->strategy;

    /* More slots than the capacity, so a walk ends at an empty one or in an overfilled table. */
    strategy->bucket_count = prime_above(table->slots / PP_TABLE_BUCKET_SLOTS);
    const size_t with_key_zero = strategy->bucket_count + 1;
    pp_add_part(&table->storage_bytes, sizeof(struct pp_table_state));
    strategy->buckets_at = pp_add_part(
        &table->storage_bytes, with_key_zero * PP_TABLE_BUCKET_SLOTS * (key_bytes + value_bytes));
    strategy->passed_at = pp_add_part(&table->storage_bytes, with_key_zero * sizeof(uint32_t));
    table->ops = &ops;

    const struct pp_table_kernels kernels = pp_table_kernels_for(key_bytes, value_bytes);
    PP_TRY(pp_kernel_load(&strategy->update, gpu, kernels.update, PP_TABLE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->find, gpu, kernels.find, PP_TABLE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->erase, gpu, kernels.erase, PP_TABLE_THREADS, 0));
    return pp_kernel_load(&strategy->entries, gpu, kernels.entries, PP_TABLE_THREADS, 0);
}
