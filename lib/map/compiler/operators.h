/* C's conversions and operators, as values of the graph.
 *
 * An integer under 32 bits is held as its promoted int, and a 16-bit float as its bits. */
#ifndef PP_MAP_COMPILER_OPERATORS_H
#define PP_MAP_COMPILER_OPERATORS_H

#include "lib/map/compiler/graph.h"
#include "lib/map/compiler/tree.h"

struct pp_typed {
    pp_ref ref;
    enum pp_c_type type;
};

/* Chooses among the operations of one name by a promoted type. */
#define PP_BY_WIDTH(type, name) (pp_bytes_of(type) == 8 ? PP_MAP_##name##_U64 : PP_MAP_##name##_U32)
#define PP_BY_FLOAT(type, name) ((type) == PP_C_F64 ? PP_MAP_##name##_F64 : PP_MAP_##name##_F32)

pp_ref pp_cast(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to);

pp_ref pp_unary_operator(struct pp_graph *graph, enum pp_sign sign, struct pp_typed operand);

/* For all but &&, || and the comma. */
struct pp_typed pp_binary_operator(struct pp_graph *graph, enum pp_sign sign, struct pp_typed left,
                                   struct pp_typed right);

#endif
