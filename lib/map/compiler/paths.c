/* Splits and joins the flattener's paths. No item takes two paths that are joined, so any condition
 * that tells them apart can select between their values. */
#include "lib/map/compiler/flattener.h"

void pp_spend(struct pp_flattener *flattener, size_t work)
{
    flattener->work += work;
    if (flattener->work > PP_MAX_WORK)
        pp_refuse_size(flattener->graph.compiler, flattener->graph.where);
}

/* With the first `variable_count` variables. */
static struct pp_path set_aside(struct pp_flattener *flattener, uint32_t variable_count)
{
    const struct pp_graph *graph = &flattener->graph;
    struct pp_path path = {flattener->reach, .variable_count = variable_count - flattener->frame,
                           .store_count = graph->store_count};
    const size_t refs = (size_t)path.variable_count + path.store_count;
    pp_spend(flattener, refs);
    path.variables = pp_compiler_alloc(graph->compiler, refs * sizeof(pp_ref));
    path.stored = path.variables + path.variable_count;
    for (uint32_t i = 0; i < path.variable_count; i++)
        path.variables[i] = flattener->variables[flattener->frame + i];
    for (uint32_t i = 0; i < path.store_count; i++)
        path.stored[i] = graph->stores[i].value;
    return path;
}

static pp_ref stored_on(const struct pp_path *path, uint32_t store)
{
    return store < path->store_count ? path->stored[store] : 0;
}

static void take_up(struct pp_flattener *flattener, const struct pp_path *path)
{
    flattener->reach = path->reach;
    for (uint32_t i = 0; i < path->variable_count; i++)
        flattener->variables[flattener->frame + i] = path->variables[i];
    for (uint32_t i = 0; i < flattener->graph.store_count; i++)
        flattener->graph.stores[i].value = stored_on(path, i);
}

/* A function's result is 0 on a path that has not returned, and such a path never reads it. */
static pp_ref either(struct pp_graph *graph, pp_ref condition, pp_ref yes, pp_ref no)
{
    if (!yes || !no || yes == no)
        return yes ? yes : no;
    return pp_select(graph, condition, yes, no);
}

/* `is_present` is true on the present path and false on the other. */
static void join(struct pp_flattener *flattener, const struct pp_path *other, pp_ref is_present)
{
    struct pp_graph *graph = &flattener->graph;
    if (!other->reach || pp_equals(graph, other->reach, 0))
        return;
    pp_spend(flattener, (size_t)other->variable_count + graph->store_count);
    if (!pp_is_reached(flattener)) {
        take_up(flattener, other);
        return;
    }
    pp_ref *variables = flattener->variables + flattener->frame;
    for (uint32_t i = 0; i < other->variable_count; i++)
        variables[i] = either(graph, is_present, variables[i], other->variables[i]);
    for (uint32_t i = 0; i < graph->store_count; i++) {
        struct pp_store *store = &graph->stores[i];
        const pp_ref ours = store->value, theirs = stored_on(other, i);
        if (ours != theirs)
            store->value = pp_select(graph, is_present, ours ? ours : pp_old_item(graph, store),
                                     theirs ? theirs : pp_old_item(graph, store));
    }
    flattener->reach = pp_binary(graph, PP_MAP_OR_U32, flattener->reach, other->reach);
}

void pp_begin_branch(struct pp_flattener *flattener, struct pp_fork *fork, pp_ref condition)
{
    fork->condition = condition;
    fork->before = set_aside(flattener, flattener->variable_count);
    flattener->reach = fork->reach_if_true =
        pp_binary(&flattener->graph, PP_MAP_AND_U32, flattener->reach, condition);
}

static pp_ref negated(struct pp_flattener *flattener, pp_ref condition)
{
    return pp_with_constant(&flattener->graph, PP_MAP_XOR_U32, condition, 1);
}

void pp_begin_other_branch(struct pp_flattener *flattener, struct pp_fork *fork)
{
    fork->if_true = set_aside(flattener, flattener->variable_count);
    take_up(flattener, &fork->before);
    flattener->reach = fork->reach_if_false = pp_binary(
        &flattener->graph, PP_MAP_AND_U32, flattener->reach, negated(flattener, fork->condition));
}

void pp_end_branches(struct pp_flattener *flattener, const struct pp_fork *fork)
{
    const bool all_arrive =
        fork->if_true.reach == fork->reach_if_true && flattener->reach == fork->reach_if_false;
    join(flattener, &fork->if_true, negated(flattener, fork->condition));
    if (all_arrive)
        flattener->reach = fork->before.reach;
}

void pp_arrive(struct pp_flattener *flattener, const struct pp_label *label)
{
    join(flattener, &label->waiting, flattener->reach);
}

void pp_jump(struct pp_flattener *flattener, struct pp_label *label)
{
    pp_arrive(flattener, label);
    label->waiting = set_aside(flattener, label->variable_count);
    flattener->reach = pp_constant(&flattener->graph, false, 0);
}
