/* The operators that do not round, on words. Every MIN and MAX is an unsigned minimum of ranks. */
#ifndef PP_HOST_RULES_H
#define PP_HOST_RULES_H

#include "lib/host/words.h"

enum rule { ADD, MULTIPLY, AND, OR, XOR, LEAST, LEAST_FLOAT };

static inline enum rule pp_rule_of(parprim_op op)
{
    static const enum rule rules[] = {
        [PARPRIM_SUM] = ADD,   [PARPRIM_PRODUCT] = MULTIPLY, [PARPRIM_MIN] = LEAST,
        [PARPRIM_MAX] = LEAST, [PARPRIM_AND] = AND,          [PARPRIM_OR] = OR,
        [PARPRIM_XOR] = XOR};
    return rules[op];
}

static inline uint64_t pp_rule_identity(enum rule rule, const struct pp_type_info *type)
{
    if (rule == LEAST_FLOAT)
        return type->infinity | pp_sign_bit(type->bytes); /* the last infinity's rank */
    return rule == LEAST || rule == AND ? pp_all_bits(type->bytes) : rule == MULTIPLY;
}

PP_GENERIC uint64_t pp_apply_rule(enum rule rule, uint64_t a, uint64_t b)
{
    switch (rule) {
    case ADD:
        return a + b;
    case MULTIPLY:
        return a * b;
    case AND:
        return a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
    default:
        return a < b ? a : b;
    }
}

#endif
