/* The types and operators that scans and reductions take. */
#include "lib/core/operands.h"

#include "lib/core/check.h"

static bool widens(parprim_type out, parprim_type in)
{
    const struct pp_type_info *wide = &pp_types[out];
    const struct pp_type_info *narrow = &pp_types[in];
    if (wide->bytes <= narrow->bytes || wide->is_float != narrow->is_float)
        return false;
    return wide->is_float ? wide->bytes == 2 * narrow->bytes : wide->bytes == 4 || wide->bytes == 8;
}

parprim_status pp_check_operands(const char *out_name, parprim_type out, const char *in_name,
                                 parprim_type in, parprim_op op)
{
    PP_TRY(pp_check_type(out_name, out));
    PP_TRY(pp_check_type(in_name, in));
    PP_TRY(pp_check_op(op));
    PP_TRY(pp_check_number_type(in_name, in));
    if (pp_types[in].is_float && op >= PARPRIM_AND)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op %s needs an integer type, not %s",
                       pp_op_names[op], pp_types[in].name);
    if (out != in && !(op == PARPRIM_SUM && widens(out, in)))
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED,
                       "a %s of %s cannot have the out_type %s; only sums widen, integers to 32 or "
                       "64 bits, 16-bit floats to F32 and F32 to F64",
                       pp_op_names[op], pp_types[in].name, pp_types[out].name);
    return PARPRIM_OK;
}

static bool is_finite_extreme(parprim_type type, parprim_op op, unsigned flags)
{
    return flags & PARPRIM_FINITE_IDENTITY && pp_types[type].is_float && !pp_rounds(type, op);
}

uint64_t pp_identity_of(parprim_type type, parprim_op op, unsigned flags)
{
    const struct pp_number number = pp_number_of(type);
    if (pp_rounds(type, op))
        return op == PARPRIM_SUM ? 0 : pp_round_single(number, 1);
    const struct pp_order order = pp_operand_order(number, op);
    const uint64_t code = pp_neutral((struct pp_monoid){pp_operator_of(op), number.bytes, false}) +
                          is_finite_extreme(type, op, flags);
    return order.infinity ? pp_decode_float(number.bytes, order, code)
                          : pp_encode_integer(order, code);
}

uint32_t pp_identity_inset(parprim_type type, parprim_op op, unsigned flags)
{
    if (!is_finite_extreme(type, op, flags))
        return 0;
    if (type == PARPRIM_F64)
        return 1;
    const struct pp_number number = pp_number_of(type);
    const float lowest = -pp_single_value(number, pp_infinity_of(number) - 1);
    return (uint32_t)pp_encode_float(4, pp_sort_order(PARPRIM_F32, false), pp_bits_of(lowest));
}
