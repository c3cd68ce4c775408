/* Builds the graph: value numbering, constant folding, and identities that hold for all inputs. */
#include "lib/map/compiler/graph.h"

/* Numbering. */

static bool are_same(const struct pp_value *a, const struct pp_value *b)
{
    return a->op == b->op && a->variation == b->variation && a->is_wide == b->is_wide &&
           a->array == b->array && a->bits == b->bits &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

/* Where the table has the value, or should have it. */
static pp_ref *place_of(const struct pp_graph *graph, const struct pp_value *value)
{
    uint64_t hash = (value->bits * PP_GOLDEN_64) + ((uint64_t)value->op << 8) + value->array;
    for (size_t i = 0; i < PP_LENGTH(value->operands); i++)
        hash = hash * PP_GOLDEN_64 + value->operands[i];
    const size_t mask = 2 * (size_t)graph->value_capacity - 1; /* a power of two, less 1 */
    size_t place = pp_mix(hash, 8) & mask;
    while (graph->table[place] && !are_same(&graph->values[graph->table[place]], value))
        place = (place + 1) & mask;
    return &graph->table[place];
}

static void make_room(struct pp_graph *graph)
{
    if (graph->value_count < graph->value_capacity)
        return;
    if (graph->value_count >= PP_MAX_VALUES)
        pp_refuse_size(graph->compiler, graph->where);
    graph->values = pp_make_room(graph->compiler, graph->values, &graph->value_capacity,
                                 graph->value_count, sizeof *graph->values);
    graph->table =
        pp_compiler_alloc(graph->compiler, 2 * sizeof *graph->table * graph->value_capacity);
    if (graph->value_count == 0)
        graph->values[graph->value_count++] = (struct pp_value){.op = PP_MAP_OPS};
    for (pp_ref ref = 1; ref < graph->value_count; ref++)
        *place_of(graph, &graph->values[ref]) = ref;
}

pp_ref pp_find_value(const struct pp_graph *graph, const struct pp_value *value)
{
    return *place_of(graph, value);
}

/* Comparisons come together in the lists of operations. */
static bool is_comparison(enum pp_map_op op)
{
    return (op >= PP_MAP_EQUAL_U32 && op <= PP_MAP_AT_LEAST_I32) ||
           (op >= PP_MAP_EQUAL_U64 && op <= PP_MAP_AT_LEAST_I64) ||
           (op >= PP_MAP_EQUAL_F32 && op <= PP_MAP_AT_LEAST_F32) ||
           (op >= PP_MAP_EQUAL_F64 && op <= PP_MAP_AT_LEAST_F64);
}

static bool is_truth(const struct pp_graph *graph, const struct pp_value *value)
{
    const bool a = graph->values[value->operands[0]].is_truth;
    const bool b = graph->values[value->operands[1]].is_truth;
    switch (value->op) {
    case PP_MAP_OPS:
        return value->variation == PP_CONSTANT && !value->is_wide && value->bits <= 1;
    case PP_MAP_AND_U32:
        return a || b;
    case PP_MAP_OR_U32:
    case PP_MAP_XOR_U32:
        return a && b;
    case PP_MAP_SELECT_U32:
        return b && graph->values[value->operands[2]].is_truth;
    default:
        return is_comparison(value->op);
    }
}

static bool find_line(const struct pp_graph *graph, const struct pp_value *value,
                      struct pp_line *line)
{
    const struct pp_value *first = &graph->values[value->operands[0]];
    const struct pp_value *second = &graph->values[value->operands[1]];
    const struct pp_line a = first->line, b = second->line;
    switch (value->op) {
    case PP_MAP_OPS:
        *line = (struct pp_line){0, value->bits};
        return value->variation == PP_CONSTANT;
    case PP_MAP_INDEX:
        *line = (struct pp_line){1, 0};
        return true;
    case PP_MAP_ADD_U64:
        *line = (struct pp_line){a.stride + b.stride, a.offset + b.offset};
        break;
    case PP_MAP_SUBTRACT_U64:
        *line = (struct pp_line){a.stride - b.stride, a.offset - b.offset};
        break;
    case PP_MAP_MULTIPLY_U64:
        *line = (struct pp_line){a.stride * b.offset, a.offset * b.offset};
        return first->is_line && second->variation == PP_CONSTANT;
    case PP_MAP_OR_U64: /* into bits that no multiple of the stride has */
        *line = (struct pp_line){a.stride, a.offset | b.offset};
        return first->is_line && second->variation == PP_CONSTANT &&
               b.offset < (a.stride & -a.stride);
    case PP_MAP_SHIFT_LEFT_U64:
        *line = (struct pp_line){pp_shift_left_64(a.stride, (uint32_t)b.offset),
                                 pp_shift_left_64(a.offset, (uint32_t)b.offset)};
        return first->is_line && second->variation == PP_CONSTANT;
    default:
        return false;
    }
    return first->is_line && second->is_line;
}

static uint32_t add_uniform(struct pp_graph *graph, const struct pp_value *value)
{
    graph->uniforms = pp_make_room(graph->compiler, graph->uniforms, &graph->uniform_capacity,
                                   graph->uniform_count, sizeof *graph->uniforms);
    struct pp_uniform *uniform = &graph->uniforms[graph->uniform_count];
    uniform->op = value->op;
    for (size_t i = 0; i < PP_LENGTH(value->operands); i++) {
        const struct pp_value *operand = &graph->values[value->operands[i]];
        uniform->is_constant[i] = operand->variation == PP_CONSTANT;
        uniform->operands[i] = uniform->is_constant[i] ? operand->bits : operand->uniform;
    }
    return PP_MAP_MAX_PARAMETERS + graph->uniform_count++;
}

pp_ref pp_add_value(struct pp_graph *graph, struct pp_value value)
{
    make_room(graph);
    pp_ref *place = place_of(graph, &value);
    if (*place)
        return *place;
    value.is_truth = is_truth(graph, &value);
    value.is_line = find_line(graph, &value, &value.line);
    value.where = graph->where;
    if (value.variation == PP_UNIFORM)
        value.uniform = value.op == PP_MAP_OPS ? (uint32_t)value.bits : add_uniform(graph, &value);
    graph->values[graph->value_count] = value;
    return *place = graph->value_count++;
}

pp_ref pp_constant(struct pp_graph *graph, bool is_wide, uint64_t bits)
{
    return pp_add_value(graph, (struct pp_value){.op = PP_MAP_OPS,
                                                 .is_wide = is_wide,
                                                 .bits = is_wide ? bits : (uint32_t)bits});
}

enum pp_map_op pp_mirrored(enum pp_map_op op)
{
#define MIRRORS(first, second)                                                                     \
    case PP_MAP_##first:                                                                           \
        return PP_MAP_##second;                                                                    \
    case PP_MAP_##second:                                                                          \
        return PP_MAP_##first;
#define ORDERINGS(T) MIRRORS(LESS_##T, GREATER_##T) MIRRORS(AT_MOST_##T, AT_LEAST_##T)
#define ARITHMETIC(T)                                                                              \
    ORDERINGS(T)                                                                                   \
    MIRRORS(SUBTRACT_##T, SUBTRACT_FROM_##T)                                                       \
    case PP_MAP_ADD_##T:                                                                           \
    case PP_MAP_MULTIPLY_##T:                                                                      \
    case PP_MAP_EQUAL_##T:                                                                         \
    case PP_MAP_UNEQUAL_##T:                                                                       \
        return op;
    switch (op) {
        ARITHMETIC(U32)
        ARITHMETIC(U64)
        ARITHMETIC(F32)
        ARITHMETIC(F64)
        ORDERINGS(I32)
        ORDERINGS(I64)
    case PP_MAP_AND_U32:
    case PP_MAP_AND_U64:
    case PP_MAP_OR_U32:
    case PP_MAP_OR_U64:
    case PP_MAP_XOR_U32:
    case PP_MAP_XOR_U64:
    case PP_MAP_MIN_U32:
    case PP_MAP_MIN_I32:
    case PP_MAP_MIN_F32:
    case PP_MAP_MAX_U32:
    case PP_MAP_MAX_I32:
    case PP_MAP_MAX_F32:
        return op;
    default:
        return PP_MAP_OPS;
    }
}

/* Identities. Each function gives a simpler value, or 0. */

/* (x | x << distance) & mask, the step of interleaving bits, is one operation. */
static pp_ref as_spread(struct pp_graph *graph, pp_ref a, uint64_t mask)
{
    const struct pp_value either = graph->values[a];
    for (int side = 0; side < 2 && either.op == PP_MAP_OR_U32; side++) {
        const struct pp_value shift = graph->values[either.operands[side]];
        const struct pp_value distance = graph->values[shift.operands[1]];
        if (shift.op == PP_MAP_SHIFT_LEFT_U32 && shift.operands[0] == either.operands[!side] &&
            distance.variation == PP_CONSTANT && distance.bits < 32)
            return pp_with_constant(graph, PP_MAP_SPREAD_U32, shift.operands[0],
                                    distance.bits << 32 | mask);
    }
    return 0;
}

static pp_ref simplify_with_constant(struct pp_graph *graph, enum pp_map_op op, pp_ref a, pp_ref b)
{
    const struct pp_value first = graph->values[a];
    const uint64_t bits = graph->values[b].bits;
    const uint64_t possible = first.is_truth ? 1 : first.is_wide ? UINT64_MAX : UINT32_MAX;
    switch (op) {
    case PP_MAP_ADD_U32:
    case PP_MAP_ADD_U64:
    case PP_MAP_SUBTRACT_U32:
    case PP_MAP_SUBTRACT_U64:
    case PP_MAP_SHIFT_LEFT_U32:
    case PP_MAP_SHIFT_LEFT_U64:
    case PP_MAP_SHIFT_RIGHT_U32:
    case PP_MAP_SHIFT_RIGHT_U64:
    case PP_MAP_SHIFT_RIGHT_I32:
    case PP_MAP_SHIFT_RIGHT_I64:
        return bits == 0 ? a : 0;
    case PP_MAP_XOR_U32:
    case PP_MAP_XOR_U64:
        return bits == 0 ? a : first.op == op && first.operands[1] == b ? first.operands[0] : 0;
    case PP_MAP_MULTIPLY_U32:
    case PP_MAP_MULTIPLY_U64:
        return bits == 0 ? b : bits == 1 ? a : 0;
    case PP_MAP_OR_U32:
    case PP_MAP_OR_U64:
        return bits == 0 ? a : (bits & possible) == possible ? b : 0;
    case PP_MAP_AND_U32:
    case PP_MAP_AND_U64:
        return bits == 0 ? b : (bits & possible) == possible ? a : as_spread(graph, a, bits);
    case PP_MAP_UNEQUAL_U32:
        return bits == 0 && first.is_truth ? a : 0;
    default:
        return 0;
    }
}

static pp_ref simplify(struct pp_graph *graph, enum pp_map_op op, pp_ref a, pp_ref b, pp_ref c)
{
    const struct pp_value first = graph->values[a];
    if (op == PP_MAP_SELECT_U32 || op == PP_MAP_SELECT_U64) {
        if (b == c || first.variation == PP_CONSTANT)
            return first.bits ? b : c;
        if (first.is_truth && first.op == PP_MAP_XOR_U32 && pp_equals(graph, first.operands[1], 1))
            return pp_ternary(graph, op, first.operands[0], c, b);
        const bool is_itself = op == PP_MAP_SELECT_U32 && first.is_truth &&
                               pp_equals(graph, b, 1) && pp_equals(graph, c, 0);
        return is_itself ? a : 0;
    }
    if (op == PP_MAP_U32_OF_U64 && (first.op == PP_MAP_U64_OF_U32 || first.op == PP_MAP_I64_OF_I32))
        return first.operands[0];
    return b && pp_is_constant(graph, b) ? simplify_with_constant(graph, op, a, b) : 0;
}

pp_ref pp_ternary(struct pp_graph *graph, enum pp_map_op op, pp_ref a, pp_ref b, pp_ref c)
{
    const struct pp_value *values = graph->values;
    const bool is_wide = pp_signatures[op].result_bytes == 8;
    enum pp_variation variation = (enum pp_variation)pp_max(
        values[a].variation, pp_max(values[b].variation, values[c].variation));
    if (variation == PP_CONSTANT) {
        const uint64_t operands[] = {values[a].bits, values[b].bits, values[c].bits};
        return pp_constant(graph, is_wide, pp_evaluate(op, operands));
    }
    /* One order for operands that commute, with a constant last. */
    if (pp_mirrored(op) == op &&
        (values[a].variation == values[b].variation ? a > b
                                                    : values[a].variation < values[b].variation))
        return pp_ternary(graph, op, b, a, c);
    const pp_ref simpler = simplify(graph, op, a, b, c);
    if (simpler)
        return simpler;
    /* Once a call has no room for more uniforms, the items compute the rest themselves. */
    if (PP_MAP_MAX_PARAMETERS + graph->uniform_count == PP_MAP_MAX_UNIFORMS)
        variation = PP_VARYING;
    return pp_add_value(graph, (struct pp_value){op, variation, {a, b, c}, .is_wide = is_wide});
}

pp_ref pp_with_constant(struct pp_graph *graph, enum pp_map_op op, pp_ref a, uint64_t b)
{
    return pp_binary(graph, op, a, pp_constant(graph, pp_signatures[op].operand_bytes[1] == 8, b));
}

pp_ref pp_select(struct pp_graph *graph, pp_ref condition, pp_ref yes, pp_ref no)
{
    return pp_ternary(graph, graph->values[yes].is_wide ? PP_MAP_SELECT_U64 : PP_MAP_SELECT_U32,
                      condition, yes, no);
}
