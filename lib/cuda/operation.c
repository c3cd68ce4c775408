/* An operator on a type, as the kernels of scans and reductions take it. */
#include "lib/cuda/operation.h"

#include "lib/cuda/order.h"
#include "lib/types.h"

static uint64_t bits_of_one(parprim_type type)
{
    const uint64_t infinity = pp_types[type].infinity;
    return infinity ? infinity & (infinity >> 1) : 1; /* the exponent without its top bit */
}

struct pp_operation pp_operation_of(parprim_type type, parprim_op op)
{
    switch (op) {
    case PARPRIM_PRODUCT:
        return (struct pp_operation){PP_SCAN_PRODUCT, .identity = bits_of_one(type)};
    case PARPRIM_MIN:
    case PARPRIM_MAX:
        return (struct pp_operation){PP_SCAN_GREATEST, pp_extreme_order(type, op),
                                     pp_extreme_identity(type, op)};
    case PARPRIM_AND:
        return (struct pp_operation){PP_SCAN_OR, {.flip = pp_all_bits(type)}, pp_all_bits(type)};
    case PARPRIM_OR:
        return (struct pp_operation){.op = PP_SCAN_OR};
    case PARPRIM_XOR:
        return (struct pp_operation){.op = PP_SCAN_XOR};
    default:
        break;
    }
    return (struct pp_operation){.op = PP_SCAN_SUM};
}
