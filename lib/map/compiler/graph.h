/* A formula as a graph of values, with no control flow. Each value is made once: asking for it
 * again gives the same one, and constants are folded on the way. Operands precede their users. */
#ifndef PP_MAP_COMPILER_GRAPH_H
#define PP_MAP_COMPILER_GRAPH_H

#include "lib/map/compiler/compiler.h"

/* The number of a value. 0 is none. */
typedef uint32_t pp_ref;

enum pp_variation { PP_CONSTANT, PP_UNIFORM, PP_VARYING };

/* stride * i + offset, modulo 2^64. */
struct pp_line {
    uint64_t stride, offset;
};

struct pp_value {
    /* Its identity. A constant or a scalar has the op PP_MAP_OPS. */
    enum pp_map_op op;
    enum pp_variation variation;
    pp_ref operands[3];
    bool is_wide;
    uint8_t array, item_bytes; /* of a load */
    uint64_t bits;             /* a constant; a scalar's number; the column of a fetch or check */

    /* What follows from that. */
    bool is_truth; /* 0 or 1 */
    bool is_line;
    struct pp_line line;
    uint32_t uniform;     /* its number */
    struct pp_span where; /* it was first made */
};

struct pp_store {
    pp_ref value;
    uint8_t array, item_bytes;
    uint64_t column;
};

struct pp_graph {
    struct pp_compiler *compiler;
    struct pp_span where; /* the part of the text that is being worked on */
    struct pp_value *values;
    uint32_t value_count, value_capacity;
    pp_ref *table; /* a hash table of the values, with twice their capacity */
    struct pp_store *stores;
    uint32_t store_count, store_capacity;
    struct pp_uniform *uniforms;
    uint32_t uniform_count, uniform_capacity;
};

/* Valid until the next value is made. */
static inline const struct pp_value *pp_value_of(const struct pp_graph *graph, pp_ref ref)
{
    return &graph->values[ref];
}

static inline bool pp_is_constant(const struct pp_graph *graph, pp_ref ref)
{
    return graph->values[ref].variation == PP_CONSTANT;
}

static inline bool pp_equals(const struct pp_graph *graph, pp_ref ref, uint64_t bits)
{
    return pp_is_constant(graph, ref) && graph->values[ref].bits == bits;
}

/* Takes the identity of `value`. pp_find_value() gives 0 if there is no such value yet. */
pp_ref pp_add_value(struct pp_graph *graph, struct pp_value value);
pp_ref pp_find_value(const struct pp_graph *graph, const struct pp_value *value);

pp_ref pp_constant(struct pp_graph *graph, bool is_wide, uint64_t bits);

/* An arithmetic operation, or something simpler with the same result. */
pp_ref pp_ternary(struct pp_graph *graph, enum pp_map_op op, pp_ref a, pp_ref b, pp_ref c);

static inline pp_ref pp_binary(struct pp_graph *graph, enum pp_map_op op, pp_ref a, pp_ref b)
{
    return pp_ternary(graph, op, a, b, 0);
}

static inline pp_ref pp_unary(struct pp_graph *graph, enum pp_map_op op, pp_ref a)
{
    return pp_ternary(graph, op, a, 0, 0);
}

/* With a constant as `b`. */
pp_ref pp_with_constant(struct pp_graph *graph, enum pp_map_op op, pp_ref a, uint64_t b);

pp_ref pp_select(struct pp_graph *graph, pp_ref condition, pp_ref yes, pp_ref no);

/* The operation that gives the same result with `a` and `b` exchanged, or PP_MAP_OPS. */
enum pp_map_op pp_mirrored(enum pp_map_op op);

/* The program of the graph's stores and checks, in the compiler's memory. */
struct pp_program pp_generate(const struct pp_graph *graph);

#endif
