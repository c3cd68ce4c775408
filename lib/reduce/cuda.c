/* Reductions on the GPU: launches that leave totals in the workspace, then one for the results. */
#include "kernels/reduce/reduce.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/operation.h"
#include "lib/reduce/reduce.h"

struct strategy {
    struct pp_kernel totals, results;
    struct pp_kernel teams; /* only if there can be several rows */
    struct pp_totals_formats formats;
};

static struct pp_reduce_rows rows_of(const struct pp_reduce_plan *plan,
                                     const struct pp_reduce_arrays *arrays)
{
    const struct strategy *strategy = plan->base.strategy;
    const size_t tile_items = pp_reduce_tile_items(plan);
    return (struct pp_reduce_rows){
        .in = {arrays->in, strategy->formats.in},
        .length = {arrays->count, plan->base.count_source},
        .rows = arrays->rows,
        .pitch = arrays->pitch,
        .tiles = (uint32_t)pp_max(pp_divide_up(arrays->count, tile_items), 1),
        .tile_items = (uint32_t)tile_items,
    };
}

/* Does nothing for rows of one tile, which the last launch reads itself. */
static parprim_status total_tiles(const struct pp_reduce_plan *plan, struct pp_reduce_rows rows,
                                  void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_tiles_arguments arguments = {{plan->base.workspace, strategy->formats.total},
                                                  .rows = rows};
    return rows.tiles > 1
               ? pp_kernel_launch(&strategy->totals, rows.rows * rows.tiles, &arguments, stream)
               : PARPRIM_OK;
}

static size_t most_items(struct pp_reduce_rows rows)
{
    return pp_divide_up(rows.length.limit, (size_t)1 << rows.length_shift);
}

/* An arg-reduce by tiles reads one of each row twice, so teams keep longer rows if there are enough
 * to fill the GPU. */
static bool suits_teams(const struct pp_reduce_plan *plan, struct pp_reduce_rows rows)
{
    const size_t items = most_items(rows), bytes = items * rows.in.format.bytes;
    const bool are_many = rows.rows >= pp_gpu_of(plan->base.context)->multiprocessors;
    if (rows.rows == 1)
        return false;
    if (plan->reduction == PP_REDUCE_TO_INDEX)
        return bytes <= (are_many ? PP_TEAM_SEARCH_BYTES : PP_ROWS_SEARCH_TILE_BYTES);
    return items <= PP_TEAM_ROW_ITEMS && bytes <= PP_TEAM_ROW_BYTES;
}

/* Floats need a thread for their order's columns. Other operators stop at a warp, which needs no
 * barriers, until its threads have many items. */
static size_t team_threads(struct pp_reduce_rows rows, bool rounds)
{
    const size_t length = most_items(rows);
    const size_t most =
        rounds ? PP_REDUCE_ROW_BYTES / rows.in.format.bytes / PP_TEAM_COLUMNS
               : pp_clamp(length / PP_TEAM_THREAD_ITEMS, PP_WARP_THREADS, PP_REDUCE_THREADS);
    return pp_clamp(pp_divide_up(length, PP_TEAM_COLUMNS), 1, most);
}

static parprim_status launch_teams(const struct pp_reduce_plan *plan,
                                   const struct pp_reduce_arrays *arrays,
                                   struct pp_reduce_rows rows, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_teams_arguments arguments = {
        .out = {arrays->out, strategy->formats.out},
        .index_out = arrays->index_out,
        .rows = rows,
        .index_bytes = (uint32_t)pp_index_bytes(&plan->base),
        .team_shift = pp_bit_length(team_threads(rows, strategy->formats.monoid.rounds) - 1),
    };
    const size_t blocks = pp_divide_up(rows.rows << arguments.team_shift, PP_REDUCE_THREADS);
    return pp_kernel_launch(&strategy->teams, blocks, &arguments, stream);
}

static parprim_status reduce_rows(const struct pp_reduce_plan *plan,
                                  const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_rows rows = rows_of(plan, arrays);
    PP_TRY(total_tiles(plan, rows, stream));
    if (rows.tiles > 1) {
        rows.in = (struct pp_typed_input){plan->base.workspace, strategy->formats.total};
        rows.length_shift = (uint32_t)__builtin_ctz(rows.tile_items);
        rows.pitch = rows.tiles;
        rows.tiles = 1;
    }
    if (suits_teams(plan, rows))
        return launch_teams(plan, arrays, rows, stream);
    struct pp_reduce_tiles_arguments arguments = {
        .out = {arrays->out, strategy->formats.out},
        .rows = rows,
        .initial = {plan->base.carry.initial, strategy->formats.accumulator},
    };
    return pp_kernel_launch(&strategy->totals, rows.rows, &arguments, stream);
}

static parprim_status reduce_to_index(const struct pp_reduce_plan *plan,
                                      const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const struct pp_reduce_rows rows = rows_of(plan, arrays);
    if (suits_teams(plan, rows))
        return launch_teams(plan, arrays, rows, stream);
    struct pp_reduce_locate_arguments arguments = {
        .value_out = {arrays->out, strategy->formats.out},
        .index_out = arrays->index_out,
        .rows = rows,
        .tile_totals = plan->base.workspace,
        .index_bytes = (uint32_t)pp_index_bytes(&plan->base),
    };
    PP_TRY(total_tiles(plan, rows, stream));
    return pp_kernel_launch(&strategy->results, rows.rows, &arguments, stream);
}

static parprim_status build_tree(const struct pp_reduce_plan *plan,
                                 const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_tree_arguments arguments = {
        plan->base.workspace, {arrays->in, strategy->formats.in}, arrays->count};
    while (arguments.count >= PP_REDUCE_FAN) {
        const size_t blocks = pp_divide_up(arguments.count / PP_REDUCE_FAN, PP_REDUCE_THREADS);
        PP_TRY(pp_kernel_launch(&strategy->totals, blocks, &arguments, stream));
        for (int level = 0; level < PP_TREE_BLOCK_LEVELS; level++) {
            arguments.count /= PP_REDUCE_FAN;
            arguments.in = (struct pp_typed_input){arguments.levels, strategy->formats.total};
            arguments.levels = pp_part(arguments.levels, pp_level_bytes(plan, arguments.count));
        }
    }
    return PARPRIM_OK;
}

static parprim_status reduce_segments(const struct pp_reduce_plan *plan,
                                      const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_segments_arguments arguments = {
        .out = {arrays->out, strategy->formats.out},
        .in = {arrays->in, strategy->formats.in},
        .levels = plan->base.workspace,
        .offsets = arrays->offsets,
        .count = arrays->count,
        .segments = arrays->segments,
        .offset_bytes = (uint32_t)pp_index_bytes(&plan->base),
        .faults = plan->base.faults,
    };
    PP_TRY(build_tree(plan, arrays, stream));
    return pp_kernel_launch(&strategy->results, pp_divide_up(arrays->segments, PP_REDUCE_THREADS),
                            &arguments, stream);
}

parprim_status pp_cuda_plan_reduce(struct pp_reduce_plan *plan)
{
    static const char *const descriptions[] = {
        [PP_REDUCE_ARRAY] = "totals of tiles, then of those",
        [PP_REDUCE_TO_INDEX] = "totals of tiles, then a search of the best",
        [PP_REDUCE_SEGMENTS] = "a reduction tree, then a thread for each segment"};
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_check_gpu_count("max_segments", plan->max_segments));
    PP_TRY(pp_check_gpu_count("max_rows", plan->max_rows));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    strategy->formats = pp_totals_formats_of(plan->out, plan->in, plan->op, base->flags);
    const struct pp_monoid monoid = strategy->formats.monoid;
    pp_describe(base, "%s %s of %s on the GPU: %s", pp_op_names[plan->op], base->kind->name,
                pp_types[plan->in].name, descriptions[plan->reduction]);

    if (plan->reduction == PP_REDUCE_SEGMENTS) {
        plan->run = reduce_segments;
        PP_TRY(pp_kernel_load(&strategy->totals, base, pp_reduce_tree_kernel(monoid),
                              PP_REDUCE_THREADS, 0));
        return pp_kernel_load(&strategy->results, base, pp_reduce_segments_kernel(monoid),
                              PP_REDUCE_THREADS, 0);
    }
    plan->run = reduce_rows;
    if (plan->max_rows > 1)
        PP_TRY(pp_kernel_load(&strategy->teams, base,
                              pp_reduce_teams_kernel(monoid, plan->reduction == PP_REDUCE_TO_INDEX),
                              PP_REDUCE_THREADS, 0));
    if (plan->reduction == PP_REDUCE_TO_INDEX) {
        plan->run = reduce_to_index;
        PP_TRY(pp_kernel_load(&strategy->results, base, pp_reduce_locate_kernel(monoid),
                              PP_REDUCE_LOCATE_THREADS, 0));
    }
    return pp_kernel_load(&strategy->totals, base, pp_reduce_tiles_kernel(monoid),
                          PP_REDUCE_THREADS, 0);
}
