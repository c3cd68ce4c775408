/* The flattener's walk over the tree. Operands are taken from left to right. */
#include "lib/map/compiler/flattener.h"

#include "lib/map/compiler/builtins.h"

static pp_ref run(struct pp_flattener *flattener, const struct pp_node *node);

static struct pp_typed evaluate(struct pp_flattener *flattener, const struct pp_node *node)
{
    return (struct pp_typed){run(flattener, node), node->type};
}

static pp_ref evaluate_as(struct pp_flattener *flattener, const struct pp_node *node,
                          enum pp_c_type type)
{
    return pp_cast(&flattener->graph, evaluate(flattener, node), type);
}

/* Variables. */

static void push(struct pp_flattener *flattener, pp_ref value)
{
    flattener->variables =
        pp_make_room(flattener->graph.compiler, flattener->variables, &flattener->variable_capacity,
                     flattener->variable_count, sizeof value);
    flattener->variables[flattener->variable_count++] = value;
}

/* Valid until the next push. */
static pp_ref *variable_of(const struct pp_flattener *flattener, const struct pp_node *declaration)
{
    return &flattener->variables[(declaration->is_global ? 0 : flattener->frame) +
                                 declaration->variable];
}

static void declare(struct pp_flattener *flattener, const struct pp_node *node)
{
    struct pp_graph *graph = &flattener->graph;
    if (node->b && !pp_equals(graph, evaluate_as(flattener, node->b, PP_C_U64), node->table_items))
        pp_refuse(graph->compiler, node->span,
                  "the table's length must be the number of its values, %u",
                  (unsigned)node->table_items);
    for (uint32_t i = 0; i < pp_variables_of(node); i++)
        push(flattener, pp_constant(graph, pp_bytes_of(node->type) == 8, 0));
    uint32_t place = 0;
    for (const struct pp_node *initial = node->a; initial; initial = initial->next) {
        const pp_ref value = evaluate_as(flattener, initial, node->type);
        variable_of(flattener, node)[place++] = value;
    }
}

static pp_ref look_up(struct pp_flattener *flattener, const struct pp_node *item)
{
    const struct pp_node *table = item->a->meaning;
    const pp_ref ref = evaluate_as(flattener, item->b, PP_C_U64);
    const struct pp_value *index = pp_value_of(&flattener->graph, ref);
    if (index->variation != PP_CONSTANT)
        pp_refuse(flattener->graph.compiler, item->span,
                  "a table's index must be a constant once loops are unrolled; for others, make "
                  "the table a parameter");
    if (index->bits >= table->table_items)
        pp_refuse(flattener->graph.compiler, item->span, "index %lld is outside the table",
                  (long long)index->bits);
    return variable_of(flattener, table)[index->bits];
}

/* Expressions. */

static struct pp_item locate(struct pp_flattener *flattener, const struct pp_node *node)
{
    const uint8_t array = (uint8_t)run(flattener, node->a);
    return (struct pp_item){array, node->type, evaluate_as(flattener, node->b, PP_C_U64),
                            node->span};
}

static pp_ref assign(struct pp_flattener *flattener, const struct pp_node *node)
{
    const struct pp_node *target = node->a;
    const bool is_item = target->kind == PP_NODE_ITEM;
    const struct pp_item item = is_item ? locate(flattener, target) : (struct pp_item){0};
    struct pp_typed old = {.type = node->type};
    if (node->sign != PP_SIGN_NONE)
        old.ref = is_item ? pp_load_item(flattener, item) : run(flattener, target);
    struct pp_typed value = evaluate(flattener, node->b);
    if (node->sign != PP_SIGN_NONE)
        value = pp_binary_operator(&flattener->graph, node->sign, old, value);
    const pp_ref assigned = pp_cast(&flattener->graph, value, node->type);
    if (is_item)
        pp_store_item(flattener, item, assigned);
    else
        *variable_of(flattener, target->meaning) = assigned;
    return node->gives_old_value ? old.ref : assigned;
}

/* `side` may be NULL. */
static pp_ref run_side(struct pp_flattener *flattener, const struct pp_node *side,
                       enum pp_c_type type)
{
    return side ? evaluate_as(flattener, side, type) : 0;
}

static struct pp_fork *begin_fork(struct pp_flattener *flattener, pp_ref condition)
{
    struct pp_fork *fork = pp_compiler_alloc(flattener->graph.compiler, sizeof *fork);
    pp_spend(flattener, sizeof *fork / sizeof(pp_ref));
    pp_begin_branch(flattener, fork, condition);
    return fork;
}

/* Runs `yes` or `no` for each item, and gives what each side yields as a `type`. A side that is
 * NULL, or that no item can take, yields 0. */
static void branch(struct pp_flattener *flattener, pp_ref condition, const struct pp_node *yes,
                   const struct pp_node *no, enum pp_c_type type, pp_ref results[2])
{
    if (pp_is_constant(&flattener->graph, condition)) {
        const bool is_false = pp_equals(&flattener->graph, condition, 0);
        results[is_false] = run_side(flattener, is_false ? no : yes, type);
        return;
    }
    struct pp_fork *fork = begin_fork(flattener, condition);
    results[0] = run_side(flattener, yes, type);
    pp_begin_other_branch(flattener, fork);
    results[1] = run_side(flattener, no, type);
    pp_end_branches(flattener, fork);
}

/* An if statement, or ?:. */
static pp_ref choose(struct pp_flattener *flattener, const struct pp_node *node,
                     enum pp_c_type type)
{
    const pp_ref condition = evaluate_as(flattener, node->a, PP_C_BOOL);
    pp_ref sides[2] = {0};
    branch(flattener, condition, node->b, node->c, type, sides);
    if (type == PP_C_VOID || !sides[0] || !sides[1])
        return sides[0] ? sides[0] : sides[1];
    return pp_select(&flattener->graph, condition, sides[0], sides[1]);
}

static pp_ref short_circuit(struct pp_flattener *flattener, const struct pp_node *node)
{
    const bool is_and = node->sign == PP_SIGN_AND_THEN;
    const pp_ref left = evaluate_as(flattener, node->a, PP_C_BOOL);
    pp_ref sides[2] = {0};
    branch(flattener, left, is_and ? node->b : NULL, is_and ? NULL : node->b, PP_C_BOOL, sides);
    const pp_ref right = sides[!is_and];
    return right
               ? pp_binary(&flattener->graph, is_and ? PP_MAP_AND_U32 : PP_MAP_OR_U32, left, right)
               : left;
}

static pp_ref run_binary(struct pp_flattener *flattener, const struct pp_node *node)
{
    if (node->sign == PP_SIGN_AND_THEN || node->sign == PP_SIGN_OR_ELSE)
        return short_circuit(flattener, node);
    const struct pp_typed a = evaluate(flattener, node->a);
    const struct pp_typed b = evaluate(flattener, node->b);
    return node->sign == PP_SIGN_COMMA
               ? b.ref
               : pp_binary_operator(&flattener->graph, node->sign, a, b).ref;
}

/* Calls. */

/* Runs the function whose frame, with its result and parameters, begins at `frame`. */
static pp_ref run_function(struct pp_flattener *flattener, const struct pp_node *function,
                           uint32_t frame)
{
    const uint32_t outer_frame = flattener->frame;
    struct pp_label *const outer_return = flattener->on_return;
    const size_t outer_returns = flattener->returns;
    const pp_ref reach = flattener->reach;
    struct pp_label end = {.variable_count = frame + 1};
    flattener->frame = frame;
    flattener->on_return = &end;

    run(flattener, function->b);
    if (function->type != PP_C_VOID && pp_is_reached(flattener))
        pp_refuse(flattener->graph.compiler, function->span, "%.*s can end without a return",
                  PP_SPELLING(flattener->graph.compiler, function->span));
    pp_arrive(flattener, &end);

    flattener->reach = reach;
    flattener->returns = outer_returns;
    flattener->on_return = outer_return;
    flattener->frame = outer_frame;
    flattener->variable_count = frame;
    return flattener->variables[frame];
}

static pp_ref call_function(struct pp_flattener *flattener, const struct pp_node *call)
{
    const uint32_t frame = flattener->variable_count;
    const struct pp_node *parameter = call->meaning->a;
    push(flattener, 0);
    for (const struct pp_node *argument = call->a; argument; argument = argument->next) {
        push(flattener, evaluate_as(flattener, argument, parameter->type));
        parameter = parameter->next;
    }
    return run_function(flattener, call->meaning, frame);
}

static pp_ref call_builtin(struct pp_flattener *flattener, const struct pp_node *call)
{
    struct pp_typed arguments[PP_MAX_BUILTIN_ARITY] = {0}, *end = arguments;
    for (const struct pp_node *argument = call->a; argument; argument = argument->next)
        *end++ = evaluate(flattener, argument);
    return pp_call_builtin(&flattener->graph, call, arguments);
}

/* Statements. */

static void run_block(struct pp_flattener *flattener, const struct pp_node *list)
{
    const uint32_t variable_count = flattener->variable_count;
    for (; list && pp_is_reached(flattener); list = list->next)
        run(flattener, list);
    flattener->variable_count = variable_count;
}

/* Breaks where a term of the condition's && is false. Tells whether any term is a constant. */
static bool break_unless(struct pp_flattener *flattener, const struct pp_node *node)
{
    if (node->kind == PP_NODE_BINARY && node->sign == PP_SIGN_AND_THEN) {
        pp_descend(flattener->graph.compiler, flattener->graph.where);
        bool is_bounded = break_unless(flattener, node->a);
        if (pp_is_reached(flattener))
            is_bounded |= break_unless(flattener, node->b);
        pp_ascend(flattener->graph.compiler);
        return is_bounded;
    }
    const pp_ref condition = evaluate_as(flattener, node, PP_C_BOOL);
    if (pp_is_constant(&flattener->graph, condition)) {
        if (pp_equals(&flattener->graph, condition, 0))
            pp_jump(flattener, flattener->on_break);
        return true;
    }
    struct pp_fork *fork = begin_fork(flattener, condition);
    pp_begin_other_branch(flattener, fork);
    pp_jump(flattener, flattener->on_break);
    pp_end_branches(flattener, fork);
    return false;
}

static bool goes_on(struct pp_flattener *flattener, const struct pp_node *loop)
{
    if (!break_unless(flattener, loop->a))
        pp_refuse(
            flattener->graph.compiler, loop->span,
            "a loop's bounds must be constants: count from 0, as in k = 0; k < 8 && k < n, and "
            "index with i + k. Every round costs its time, so print a bound that is known only "
            "at run time into the text");
    return pp_is_reached(flattener);
}

static void unroll(struct pp_flattener *flattener, const struct pp_node *loop)
{
    struct pp_label *const outer_break = flattener->on_break;
    struct pp_label *const outer_continue = flattener->on_continue;
    const size_t returns = flattener->returns;
    const pp_ref reach = flattener->reach;
    struct pp_label end = {.variable_count = flattener->variable_count};
    struct pp_label next = end;
    flattener->on_break = &end;
    flattener->on_continue = &next;

    while (pp_is_reached(flattener) && goes_on(flattener, loop)) {
        next.waiting.reach = 0;
        run(flattener, loop->c);
        pp_arrive(flattener, &next);
        if (loop->b && pp_is_reached(flattener))
            run(flattener, loop->b);
    }
    pp_arrive(flattener, &end);
    if (flattener->returns == returns)
        flattener->reach = reach;

    flattener->on_break = outer_break;
    flattener->on_continue = outer_continue;
}

static void run_return(struct pp_flattener *flattener, const struct pp_node *node)
{
    const pp_ref result = run_side(flattener, node->a, node->type);
    flattener->variables[flattener->frame] = result;
    flattener->returns++;
    pp_jump(flattener, flattener->on_return);
}

static pp_ref run_expression(struct pp_flattener *flattener, const struct pp_node *node)
{
    switch (node->kind) {
    case PP_NODE_NUMBER:
        return pp_constant(&flattener->graph, pp_bytes_of(node->type) == 8, node->bits);
    case PP_NODE_NAME:
        return *variable_of(flattener, node->meaning);
    case PP_NODE_ITEM:
        return node->a->meaning->table_items ? look_up(flattener, node)
                                             : pp_load_item(flattener, locate(flattener, node));
    case PP_NODE_CALL:
        return node->builtin ? call_builtin(flattener, node) : call_function(flattener, node);
    case PP_NODE_CAST:
        return evaluate_as(flattener, node->a, node->type);
    case PP_NODE_UNARY:
        return pp_unary_operator(&flattener->graph, node->sign, evaluate(flattener, node->a));
    case PP_NODE_BINARY:
        return run_binary(flattener, node);
    case PP_NODE_CHOICE:
        return choose(flattener, node, node->type);
    default:
        return assign(flattener, node);
    }
}

/* Gives an expression's value. */
static pp_ref run(struct pp_flattener *flattener, const struct pp_node *node)
{
    const struct pp_span outer = flattener->graph.where;
    pp_ref value = 0;
    if (!pp_is_in_library(flattener->graph.compiler,
                          node->span)) /* else a refusal names the call */
        flattener->graph.where = node->span;
    pp_descend(flattener->graph.compiler, flattener->graph.where);
    pp_spend(flattener, 1);
    if (node->kind == PP_NODE_DECLARATION)
        declare(flattener, node);
    else if (node->kind == PP_NODE_BLOCK)
        run_block(flattener, node->a);
    else if (node->kind == PP_NODE_IF)
        choose(flattener, node, PP_C_VOID);
    else if (node->kind == PP_NODE_FOR)
        unroll(flattener, node);
    else if (node->kind == PP_NODE_BREAK || node->kind == PP_NODE_CONTINUE)
        pp_jump(flattener,
                node->kind == PP_NODE_BREAK ? flattener->on_break : flattener->on_continue);
    else if (node->kind == PP_NODE_RETURN)
        run_return(flattener, node);
    else
        value = run_expression(flattener, node);
    pp_ascend(flattener->graph.compiler);
    flattener->graph.where = outer;
    return value;
}

void pp_flatten(struct pp_flattener *flattener, const struct pp_node *definitions,
                const struct pp_node *last_function)
{
    struct pp_graph *graph = &flattener->graph;
    graph->where = last_function->span;
    flattener->reach = pp_constant(graph, false, 1);
    for (const struct pp_node *node = definitions; node; node = node->next)
        if (node->kind == PP_NODE_DECLARATION)
            run(flattener, node);

    const uint32_t frame = flattener->variable_count;
    const pp_ref i =
        pp_add_value(graph, (struct pp_value){PP_MAP_INDEX, PP_VARYING, .is_wide = true});
    push(flattener, 0);
    push(flattener, pp_cast(graph, (struct pp_typed){i, PP_C_U64}, last_function->a->type));
    uint32_t number = 0;
    for (const struct pp_node *node = last_function->a->next; node; node = node->next, number++) {
        const struct pp_value scalar = {PP_MAP_OPS, PP_UNIFORM,
                                        .is_wide = pp_bytes_of(node->type) == 8, .bits = number};
        push(flattener, node->is_array ? number : pp_add_value(graph, scalar));
    }
    run_function(flattener, last_function, frame);
    if (graph->store_count == 0)
        pp_refuse(graph->compiler, last_function->span, "the last function stores to no array");
    pp_check_outputs(flattener);
    if (flattener->variant == PP_USUAL)
        pp_mark_overwritten(flattener);
}
