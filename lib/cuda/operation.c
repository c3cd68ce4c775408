/* An operator on a type, as the kernels of scans and reductions take it. */
#include "lib/cuda/operation.h"

#include "lib/core/operands.h"

static struct pp_item_format format_of(parprim_type type, struct pp_order order,
                                       uint32_t empty_code)
{
    const unsigned bytes = pp_types[type].bytes;
    const bool extends = pp_types[type].is_signed && bytes < 8;
    return (struct pp_item_format){order, type, bytes, extends ? 1U << (8 * bytes - 1) : 0,
                                   empty_code};
}

struct pp_totals_formats pp_totals_formats_of(parprim_type out, parprim_type in, parprim_op op,
                                              unsigned flags)
{
    const parprim_type accumulator = pp_accumulator_of(out);
    const parprim_type word = pp_types[out].bytes == 8 ? PARPRIM_U64 : PARPRIM_U32;
    const struct pp_operation operation = pp_operation_of(pp_number_of(accumulator), op);
    const uint32_t empty_code = pp_identity_inset(out, op, flags);
    const bool rounds = pp_rounds(in, op);
    return (struct pp_totals_formats){
        .monoid = {operation.op, pp_types[word].bytes, rounds},
        .in = format_of(in, operation.order, empty_code),
        .out = format_of(out, operation.order, empty_code),
        .accumulator = format_of(accumulator, operation.order, empty_code),
        .total = format_of(rounds ? accumulator : word, (struct pp_order){0}, 0),
    };
}
