/* The types and operators that scans and reductions take. */
#ifndef PP_CORE_OPERANDS_H
#define PP_CORE_OPERANDS_H

#include "lib/core/types.h"

/* `out` is `in`, or a type that a sum widens it to. A planner that takes one type passes its name
 * twice. */
parprim_status pp_check_operands(const char *out_name, parprim_type out, const char *in_name,
                                 parprim_type in, parprim_op op);

/* The type of running values, initial values and totals. */
static inline parprim_type pp_accumulator_of(parprim_type out)
{
    return out == PARPRIM_F16 || out == PARPRIM_BF16 ? PARPRIM_F32 : out;
}

/* Whether the bracketing shows in the results. */
static inline bool pp_rounds(parprim_type type, parprim_op op)
{
    return pp_types[type].is_float && (op == PARPRIM_SUM || op == PARPRIM_PRODUCT);
}

/* The result of combining no items, as an item's bits. It differs from the operator's neutral
 * element in a float sum, which shows +0, and under PARPRIM_FINITE_IDENTITY. */
uint64_t pp_identity_of(parprim_type type, parprim_op op, unsigned flags);

/* The operator's neutral element, as an item's bits. */
static inline uint64_t pp_neutral_of(parprim_type type, parprim_op op)
{
    if (pp_rounds(type, op))
        return pp_round_single(pp_number_of(type), (float)pp_float_neutral(pp_operator_of(op)));
    return pp_identity_of(type, op, 0);
}

/* The code of the identity in the accumulator's type, if it is the finite identity of a float MIN
 * or MAX. Otherwise 0. */
uint32_t pp_identity_inset(parprim_type type, parprim_op op, unsigned flags);

#endif
