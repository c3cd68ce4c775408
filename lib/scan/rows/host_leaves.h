/* The linear recurrence on the CPU, in the GPU's order (kernels/scan/rows/recurrence.cu), written
 * once for both types of state. For each chunk of a row it finds the leaves' affine maps, from
 * those the states that enter the leaves, and then runs the recurrence in each. Several leaves go
 * side by side, since each step waits for the one before.
 *
 * The including file defines `number`, COMBINE and SCALE for it, the name RECURRENCE, and
 * WITH_TYPE(type, generic, ...), which gives generic(type, ...) with the items' type as a constant.
 */
#include "lib/scan/rows/host.h"

#include <math.h>

#define UNROLLED _Pragma("GCC unroll 4")

enum {
    SIDE_BY_SIDE = 4,
    CHUNK_LEAVES = 256,
    SPAN_LEAVES = PP_RECURRENCE_SPAN_BYTES / PP_SCAN_LEAF_BYTES
};

/* y becomes a * y + b. */
struct map {
    number a, b;
};

PP_SELDOM number multiply_to_nan(number a, number b)
{
    return COMBINE(PP_OP_PRODUCT, a, b);
}

PP_GENERIC number multiply(number a, number b)
{
    const number product = a * b;
    return isnan(product) ? multiply_to_nan(a, b) : product;
}

PP_SELDOM number scale_to_nan(number factor, number state)
{
    return SCALE(factor, state);
}

PP_GENERIC number apply(struct map map, number state)
{
    const number product = map.a * state;
    return (isnan(product) ? scale_to_nan(map.a, state) : product) + map.b;
}

PP_GENERIC struct map compose(struct map first, struct map second)
{
    return (struct map){multiply(first.a, second.a), apply(second, first.b)};
}

/* The tree's nodes before a leaf, as in struct pp_nodes. The first is that of all earlier spans. */
struct nodes {
    size_t position, count;
    struct map maps[PP_MOST_NODES];
    number states[PP_MOST_NODES]; /* after each */
};

static void start_row(struct nodes *nodes)
{
    nodes->position = 0;
    nodes->count = 1;
    nodes->maps[0] = (struct map){1, (number)-0.0};
    nodes->states[0] = 0;
}

static void push_node(struct nodes *nodes, struct map total, size_t leaves)
{
    size_t count = nodes->count;
    for (size_t size = leaves; nodes->position & size && size < SPAN_LEAVES; size *= 2)
        total = compose(nodes->maps[--count], total);
    nodes->position += leaves;
    if (nodes->position % SPAN_LEAVES == 0)
        total = compose(nodes->maps[--count], total);
    nodes->maps[count] = total;
    nodes->states[count] = apply(total, count ? nodes->states[count - 1] : 0);
    nodes->count = count + 1;
}

struct job {
    struct pp_recurrence_arrays arrays;
    struct pp_row_tasks share;
    parprim_type type;
    size_t leaf_items;
    bool backward, one_factor;

    _Alignas(PP_LINE_BYTES) struct nodes nodes; /* before the next chunk; guarded by the lock */
    _Alignas(PP_LINE_BYTES) struct pp_ticket_lock lock;
};

/* Some leaves of a row, of which the last may be short. Item i is `step` * i from `origin`. */
struct chunk {
    void *out;
    const void *a, *b; /* `a` is NULL for one factor */
    number factor;
    size_t origin, step;
    size_t items;
};

PP_GENERIC size_t leaf_items(parprim_type type)
{
    return PP_SCAN_LEAF_BYTES / (type == PARPRIM_F16 || type == PARPRIM_BF16 ? 2 : sizeof(number));
}

PP_GENERIC number read_item(parprim_type type, const void *items, size_t index)
{
    if (type == PARPRIM_F16)
        return pp_widen_f16((uint32_t)pp_load(items, index, 2));
    if (type == PARPRIM_BF16)
        return pp_widen_bf16((uint32_t)pp_load(items, index, 2));
    return ((const number *)items)[index];
}

PP_GENERIC void write_item(parprim_type type, void *items, size_t index, number value)
{
    if (type == PARPRIM_F16)
        pp_store(items, index, 2, pp_narrow_f16(pp_bits_of((float)value)));
    else if (type == PARPRIM_BF16)
        pp_store(items, index, 2, pp_narrow_bf16(pp_bits_of((float)value)));
    else
        ((number *)items)[index] = value;
}

/* Takes `items` steps in each of so many leaves from `first` on. If it `writes`, only their `b`
 * moves on, which is then the state. */
PP_GENERIC void step_leaves(parprim_type type, struct chunk chunk, struct map *maps, size_t first,
                            size_t leaves, size_t items, bool writes)
{
    struct map own[SIDE_BY_SIDE];
    UNROLLED
    for (size_t leaf = 0; leaf < leaves; leaf++)
        own[leaf] = maps[first + leaf];
    for (size_t i = first * leaf_items(type); items-- > 0; i++) {
        UNROLLED
        for (size_t leaf = 0; leaf < leaves; leaf++) {
            const size_t index = chunk.origin + chunk.step * (i + leaf * leaf_items(type));
            const struct map step = {chunk.a ? read_item(type, chunk.a, index) : chunk.factor,
                                     read_item(type, chunk.b, index)};
            own[leaf].b = apply(step, own[leaf].b);
            if (writes)
                write_item(type, chunk.out, index, own[leaf].b);
            else
                own[leaf].a = multiply(own[leaf].a, step.a);
        }
    }
    UNROLLED
    for (size_t leaf = 0; leaf < leaves; leaf++)
        maps[first + leaf] = own[leaf];
}

PP_GENERIC void step_chunk(parprim_type type, struct chunk chunk, struct map *maps, bool writes)
{
    const size_t whole = leaf_items(type);
    size_t leaf = 0;
    for (; (leaf + SIDE_BY_SIDE) * whole <= chunk.items; leaf += SIDE_BY_SIDE)
        step_leaves(type, chunk, maps, leaf, SIDE_BY_SIDE, whole, writes);
    for (; leaf * whole < chunk.items; leaf++)
        step_leaves(type, chunk, maps, leaf, 1, pp_min(whole, chunk.items - leaf * whole), writes);
}

/* `first` is the chunk's first leaf. */
static struct chunk chunk_at(const struct job *job, size_t row, size_t first)
{
    const struct pp_recurrence_arrays *arrays = &job->arrays;
    const size_t length = arrays->shape.length, skipped = first * job->leaf_items;
    return (struct chunk){
        .out = arrays->out,
        .a = job->one_factor ? NULL : arrays->a,
        .b = arrays->b,
        .factor = job->one_factor && length > 0 ? *(const number *)arrays->a : 0,
        .origin = row * arrays->shape.pitch + (job->backward ? length - 1 - skipped : skipped),
        .step = job->backward ? SIZE_MAX : 1,
        .items = pp_min(CHUNK_LEAVES * job->leaf_items, length - skipped),
    };
}

static number initial_state(const struct job *job, size_t row)
{
    return job->arrays.initial ? ((const number *)job->arrays.initial)[row] : 0;
}

/* The map of a row's first leaf has the state that it ends with. */
static void map_leaves(const struct job *job, struct chunk chunk, struct map *maps, number initial)
{
    for (size_t leaf = 0; leaf * job->leaf_items < chunk.items; leaf++)
        maps[leaf] = (struct map){1, leaf == 0 ? initial : 0};
    WITH_TYPE(job->type, step_chunk, chunk, maps, false);
}

/* Writes the outputs of a chunk, which begins at the nodes' position, and moves those on. */
static void run_leaves(const struct job *job, size_t row, struct chunk chunk, struct map *maps,
                       struct nodes *nodes, number initial)
{
    const size_t length = job->arrays.shape.length;
    const bool is_last = nodes->position * job->leaf_items + chunk.items == length;
    size_t leaf = 0;
    for (;; leaf++) {
        const number state = nodes->position ? nodes->states[nodes->count - 1] : initial;
        const bool has_more = (leaf + 1) * job->leaf_items < chunk.items;
        if (has_more || !is_last)
            push_node(nodes, maps[leaf], 1);
        maps[leaf] = (struct map){1, state};
        if (!has_more)
            break;
    }
    WITH_TYPE(job->type, step_chunk, chunk, maps, true);
    if (is_last && job->arrays.final_out)
        ((number *)job->arrays.final_out)[row] = maps[leaf].b;
}

static void run_rows(void *argument, size_t task, size_t thread)
{
    (void)thread;
    const struct job *job = argument;
    const struct pp_rows shape = job->arrays.shape;
    const size_t end = pp_part_begin(shape.rows, job->share.tasks, task + 1);
    struct map maps[CHUNK_LEAVES] = {{0}};
    struct nodes nodes;
    for (size_t row = pp_part_begin(shape.rows, job->share.tasks, task); row < end; row++) {
        const number initial = initial_state(job, row);
        size_t first = 0;
        start_row(&nodes);
        do {
            const struct chunk chunk = chunk_at(job, row, first);
            if (shape.length > job->leaf_items)
                map_leaves(job, chunk, maps, first == 0 ? initial : 0);
            run_leaves(job, row, chunk, maps, &nodes, initial);
            first += CHUNK_LEAVES;
        } while (first * job->leaf_items < shape.length);
    }
}

static struct map total_of_chunk(const struct map *maps)
{
    struct map totals[CHUNK_LEAVES / 2];
    for (size_t count = CHUNK_LEAVES / 2; count > 0; count /= 2, maps = totals)
        for (size_t i = 0; i < count; i++)
            totals[i] = compose(maps[2 * i], maps[2 * i + 1]);
    return totals[0];
}

static void run_chunk(void *argument, size_t task, size_t thread)
{
    (void)thread;
    struct job *job = argument;
    const size_t row = task / job->share.row_chunks, place = task % job->share.row_chunks;
    const struct chunk chunk = chunk_at(job, row, place * CHUNK_LEAVES);
    const number initial = place == 0 ? initial_state(job, row) : 0;
    struct map maps[CHUNK_LEAVES] = {{0}};
    map_leaves(job, chunk, maps, initial);
    const struct map total = total_of_chunk(maps);

    pp_ticket_wait(&job->lock, task);
    if (place == 0)
        start_row(&job->nodes);
    struct nodes nodes = job->nodes;
    push_node(&job->nodes, total, CHUNK_LEAVES);
    pp_ticket_release(&job->lock);

    run_leaves(job, row, chunk, maps, &nodes, initial);
}

void RECURRENCE(const struct pp_recurrence_plan *plan, const struct pp_recurrence_arrays *arrays,
                size_t threads)
{
    struct job job = {
        .arrays = *arrays,
        .share = pp_share_rows(arrays->shape, threads, CHUNK_LEAVES * leaf_items(plan->type)),
        .type = plan->type,
        .leaf_items = leaf_items(plan->type),
        .backward = plan->base.flags & PARPRIM_BACKWARD,
        .one_factor = plan->base.flags & PARPRIM_ONE_FACTOR,
    };
    pp_parallel(threads, job.share.tasks, job.share.row_chunks > 1 ? run_chunk : run_rows, &job);
}
