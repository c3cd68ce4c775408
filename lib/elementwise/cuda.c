/* The element-wise calls on the GPU: one launch, but two for a difference in place and one more for
 * each piece of a very wide fill. */
#include "kernels/elementwise/elementwise.h"
#include "lib/cuda/kernel.h"
#include "lib/elementwise/elementwise.h"

struct strategy {
    struct pp_kernel vectors, any_items, save_borders;
};

static size_t vector_items(const struct pp_elementwise_plan *plan)
{
    return PP_VECTOR_BYTES / pp_max(plan->out_bytes, plan->in_bytes);
}

static size_t tiles_for(const struct pp_elementwise_plan *plan, size_t count)
{
    return pp_divide_up(count, PP_ELEMENTWISE_TILE_VECTORS * vector_items(plan));
}

static bool is_word(size_t bytes)
{
    return sizeof(uint64_t) % bytes == 0;
}

/* The least multiple of the item and of a cache line that gives a block's threads a vector each. */
static size_t fill_row_bytes(size_t item_bytes)
{
    size_t bytes = item_bytes;
    while (bytes % PP_FILL_LINE_BYTES != 0)
        bytes *= 2;
    return pp_round_up((size_t)PP_ELEMENTWISE_THREADS * PP_VECTOR_BYTES, bytes);
}

static parprim_status launch_fill(const struct pp_elementwise_plan *plan,
                                  struct pp_fill_arguments *arguments, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const size_t row_bytes = fill_row_bytes(arguments->item_bytes);
    const size_t items = arguments->count.limit - arguments->copies_first;
    const size_t span =
        (uintptr_t)arguments->out % PP_FILL_LINE_BYTES + items * arguments->item_bytes;
    const size_t bands = pp_divide_up(span, row_bytes * PP_FILL_THREAD_ROWS);
    const size_t threads = pp_divide_up(pp_min(bands * row_bytes, span), PP_VECTOR_BYTES);
    arguments->row_vectors = row_bytes / PP_VECTOR_BYTES;
    return pp_kernel_launch(&strategy->any_items, pp_divide_up(threads, PP_ELEMENTWISE_THREADS),
                            arguments, stream);
}

/* The value travels in the kernels' arguments, which a graph keeps. One that is too wide for that
 * goes to the first item piece by piece, and from there to the others. */
static parprim_status fill_bytes(const struct pp_elementwise_plan *plan,
                                 const struct pp_elementwise_data *data, void *stream)
{
    const size_t bytes = plan->out_bytes;
    const bool fits = bytes <= PP_FILL_PIECE_BYTES;
    PP_TRY(pp_check_gpu_count("the number of words to move",
                              pp_divide_up(data->count * bytes, PP_VECTOR_BYTES)));
    struct pp_fill_arguments arguments = {
        .count = {fits ? data->count : 1, plan->base.count_source}};
    for (size_t at = 0; at < bytes; at += PP_FILL_PIECE_BYTES) {
        arguments.out = (unsigned char *)data->out + at;
        arguments.item_bytes = (uint32_t)pp_min(bytes - at, PP_FILL_PIECE_BYTES);
        memcpy(arguments.piece, (const char *)data->host_value + at, arguments.item_bytes);
        PP_TRY(launch_fill(plan, &arguments, stream));
    }
    if (fits || data->count == 1)
        return PARPRIM_OK;
    arguments.out = (unsigned char *)data->out + bytes;
    arguments.count.limit = data->count;
    arguments.item_bytes = (uint32_t)bytes;
    arguments.copies_first = true;
    return launch_fill(plan, &arguments, stream);
}

static parprim_status reverse_units(const struct pp_elementwise_plan *plan,
                                    const struct pp_elementwise_data *data, void *stream)
{
    struct pp_elementwise_arguments arguments = {
        .out = data->out,
        .in = data->in,
        .count = {data->count, plan->base.count_source},
        .units = pp_units_of((uint32_t)plan->out_bytes, (uintptr_t)data->out | (uintptr_t)data->in,
                             PP_ELEMENTWISE_THREADS),
    };
    const struct strategy *strategy = plan->base.strategy;
    const size_t units = (data->count + 1) / 2 * arguments.units.per_item;
    PP_TRY(pp_check_gpu_count("the number of words to move", units));
    return pp_kernel_launch(&strategy->any_items, pp_divide_up(units, PP_ELEMENTWISE_TILE_VECTORS),
                            &arguments, stream);
}

/* A fill is a sequence of integers with step 0. */
static parprim_status run_vectors(const struct pp_elementwise_plan *plan,
                                  const struct pp_elementwise_data *data, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_elementwise_arguments arguments = {
        .out = data->out,
        .in = data->in,
        .count = {data->count, plan->base.count_source},
        .value = pp_read_scalar(data->host_value, plan->out_bytes),
        .step = pp_read_scalar(data->host_step, plan->out_bytes),
        .out_type = pp_number_of(plan->job == PP_FILL ? PARPRIM_U64 : plan->out_type),
        .in_type = pp_number_of(plan->in_type),
        .skew = (uint32_t)((uintptr_t)data->out / plan->out_bytes % vector_items(plan)),
        .op = plan->op,
        .scalar_first = plan->base.flags & PARPRIM_SCALAR_FIRST,
    };
    const bool in_place = data->out == data->in;
    const size_t covered =
        plan->job == PP_REVERSE && in_place ? (data->count + 1) / 2 : data->count;
    const size_t tiles = tiles_for(plan, covered + arguments.skew);
    if (plan->job == PP_DIFFERENCE && in_place) {
        arguments.borders = plan->base.workspace;
        PP_TRY(pp_kernel_launch(&strategy->save_borders,
                                pp_divide_up(tiles, PP_ELEMENTWISE_THREADS), &arguments, stream));
    }
    return pp_kernel_launch(&strategy->vectors, tiles, &arguments, stream);
}

static parprim_status run(const struct pp_elementwise_plan *plan,
                          const struct pp_elementwise_data *data, void *stream)
{
    const uintptr_t addresses = (uintptr_t)data->out | (uintptr_t)data->in;
    const bool are_words = is_word(plan->out_bytes) && addresses % plan->out_bytes == 0;
    if (plan->job == PP_FILL && !are_words)
        return fill_bytes(plan, data, stream);
    if (plan->job == PP_REVERSE && !are_words)
        return reverse_units(plan, data, stream);
    return run_vectors(plan, data, stream);
}

static parprim_status load(const parprim_plan *plan, struct pp_kernel *kernel, const void *address)
{
    return pp_kernel_load(kernel, plan, address, PP_ELEMENTWISE_THREADS, 0);
}

parprim_status pp_cuda_plan_elementwise(struct pp_elementwise_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    plan->run = run;
    pp_describe(base, "%s on the GPU: one pass, in words of up to %d bytes", base->kind->name,
                PP_VECTOR_BYTES);

    const struct pp_elementwise_kernels kernels =
        pp_elementwise_kernels_for((unsigned)plan->out_bytes, (unsigned)plan->in_bytes);
    if (plan->job == PP_FILL || plan->job == PP_REVERSE)
        PP_TRY(load(base, &strategy->any_items,
                    plan->job == PP_FILL ? kernels.fill_bytes : kernels.reverse_units));
    if (plan->job == PP_DIFFERENCE) {
        /* The skew may add a tile, and the item before the next may be the last. */
        base->workspace_bytes = (tiles_for(plan, base->max_count) + 2) * plan->out_bytes;
        PP_TRY(load(base, &strategy->save_borders, kernels.save_borders));
    }
    const void *const by_job[] = {
        [PP_FILL] = kernels.sequence,     [PP_REVERSE] = kernels.reverse,
        [PP_SEQUENCE] = kernels.sequence, [PP_CONVERT] = kernels.convert,
        [PP_APPLY] = kernels.apply,       [PP_DIFFERENCE] = kernels.difference,
    };
    return is_word(plan->out_bytes) ? load(base, &strategy->vectors, by_job[plan->job])
                                    : PARPRIM_OK;
}
