/* The types and operators that scans and reductions take. */
#ifndef PP_CORE_OPERANDS_H
#define PP_CORE_OPERANDS_H

#include "lib/core/types.h"

/* `out` is `in`, or a type that a sum widens it to. Arguments that are one share their name. */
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

/* The bits of the item that stands for no items, under a plan's `flags`. */
uint64_t pp_identity_of(parprim_type type, parprim_op op, unsigned flags);

/* The bits of the item that changes nothing it is combined with: -0 for a float sum. */
static inline uint64_t pp_neutral_of(parprim_type type, parprim_op op)
{
    const bool negative = op == PARPRIM_SUM && pp_types[type].is_float;
    return pp_identity_of(type, op, 0) | (negative ? pp_top_bit(pp_number_of(type)) : 0);
}

/* How many of the accumulator's numbers that item lies short of an infinity: 0 unless
 * PARPRIM_FINITE_IDENTITY applies. */
uint32_t pp_identity_inset(parprim_type type, parprim_op op, unsigned flags);

#endif
