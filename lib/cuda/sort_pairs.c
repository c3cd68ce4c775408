/* Pairs on the GPU: one pass of kernels/sort/stable.h for each key byte, from the lowest. */
#include "kernels/sort/stable.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/layout.h"
#include "lib/cuda/order.h"
#include "lib/cuda/primitives.h"
#include "lib/cuda/tuning.h"
#include "lib/types.h"

#include <stdio.h>

struct strategy {
    struct pp_kernel count, place, move, copy;
    size_t tile_keys;
    /* In the workspace, which begins with the scratch keys. */
    size_t values_at, chunk_counts_at, digit_counts_at;
};

static size_t chunks_for(const struct strategy *strategy, size_t count)
{
    return pp_least(pp_divide_up(count, strategy->tile_keys), strategy->move.resident_blocks);
}

static void aim(struct pp_stable_arguments *arguments, void *keys, void *values)
{
    arguments->keys_in = arguments->keys_out;
    arguments->values_in = arguments->values_out;
    arguments->keys_out = keys;
    arguments->values_out = values;
}

/* The passes alternate between the scratch arrays and the outputs, starting with the scratch, so
 * the outputs may be the inputs. Only 8-bit keys then end on the wrong side. */
static parprim_status run(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          size_t count, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const unsigned passes = pp_types[plan->key].bytes;
    const size_t chunks = chunks_for(strategy, count);
    void *workspace = plan->base.workspace;
    struct pp_stable_arguments arguments = {
        .keys_in = arrays->keys_in,
        .values_in = arrays->values_in,
        .keys_out = workspace,
        .values_out = pp_part(workspace, strategy->values_at),
        .count = {count, plan->base.count_source},
        .order = pp_sort_order(plan->key, plan->base.flags & PARPRIM_DESCENDING),
        .chunk_counts = pp_part(workspace, strategy->chunk_counts_at),
        .digit_counts = pp_part(workspace, strategy->digit_counts_at),
        .chunks = (uint32_t)chunks,
        .tile_keys = (uint32_t)strategy->tile_keys,
        .value_words = (uint32_t)(plan->value_bytes / sizeof(uint32_t)),
    };
    for (unsigned pass = 0; pass < passes; pass++) {
        arguments.shift = pass * PP_SORT_DIGIT_BITS;
        PP_TRY(pp_kernel_launch(&strategy->count, chunks, &arguments, stream));
        PP_TRY(pp_kernel_launch(&strategy->place, PP_SORT_DIGITS, &arguments, stream));
        PP_TRY(pp_kernel_launch(&strategy->move, chunks, &arguments, stream));
        if (pass % 2 == 0)
            aim(&arguments, arrays->keys_out, arrays->values_out);
        else
            aim(&arguments, workspace, pp_part(workspace, strategy->values_at));
    }
    return passes % 2 ? pp_kernel_launch(&strategy->copy, chunks, &arguments, stream) : PARPRIM_OK;
}

static parprim_status load_kernels(struct strategy *strategy, const struct pp_gpu *gpu,
                                   unsigned threads, unsigned key_bytes)
{
    const struct pp_stable_kernels kernels = pp_stable_kernels_for(key_bytes);
    const size_t tally_bytes = sizeof(uint16_t) * PP_SORT_DIGITS * (threads / 32);
    const size_t tile_bytes = strategy->tile_keys * (key_bytes == 8 ? 8 : 4);
    PP_TRY(pp_kernel_load(&strategy->count, gpu, kernels.count, threads, 0));
    PP_TRY(pp_kernel_load(&strategy->place, gpu, kernels.place, threads, 0));
    PP_TRY(pp_kernel_load(&strategy->copy, gpu, kernels.copy, threads, 0));
    return pp_kernel_load(&strategy->move, gpu, kernels.move, threads, tally_bytes + tile_bytes);
}

static size_t lay_out_workspace(struct strategy *strategy, const struct pp_sort_plan *plan)
{
    const size_t count = plan->base.max_count;
    const size_t row_bytes = PP_SORT_DIGITS * sizeof(pp_u64);
    size_t bytes = 0;
    pp_add_part(&bytes, count * pp_types[plan->key].bytes);
    strategy->values_at = pp_add_part(&bytes, count * plan->value_bytes);
    strategy->chunk_counts_at = pp_add_part(&bytes, chunks_for(strategy, count) * row_bytes);
    strategy->digit_counts_at = pp_add_part(&bytes, row_bytes);
    return bytes;
}

parprim_status pp_cuda_plan_sort_pairs(struct pp_sort_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_gpu *gpu = pp_gpu_of(base->context);
    const unsigned key_bytes = pp_types[plan->key].bytes;
    const struct pp_tuning *entry = NULL;
    PP_TRY(pp_check_gpu_count(base->max_count));
    PP_TRY(pp_tuning_for(gpu, &entry));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));

    const unsigned threads = entry->sort[key_bytes == 8].stable_threads;
    struct strategy *strategy = base->strategy;
    strategy->tile_keys = (size_t)threads * PP_SORT_STABLE_KEYS(key_bytes);
    PP_TRY(load_kernels(strategy, gpu, threads, key_bytes));
    base->workspace_bytes = lay_out_workspace(strategy, plan);
    plan->run = run;
    (void)snprintf(base->description, sizeof base->description,
                   "sort of %s keys with %zu-byte values on the GPU: a stable pass for each key "
                   "byte (%s tuning)",
                   pp_types[plan->key].name, plan->value_bytes, entry->name);
    return PARPRIM_OK;
}
