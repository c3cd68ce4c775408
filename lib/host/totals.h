/* The words of 4 or 8 bytes that reductions and segmented scans combine, so that their loops are
 * compiled only for those. */
#ifndef PP_HOST_TOTALS_H
#define PP_HOST_TOTALS_H

#include "lib/host/rules.h"

/* What an instance is compiled for. */
struct form {
    size_t bytes;
    enum rule rule;
    bool rounds;
};

struct pp_totals {
    struct form form;
    uint64_t flip;
    uint64_t neutral;
    uint64_t nothing; /* the total of no items, which may be +0 or finite where `neutral` is not */
};

struct pp_totals pp_totals_of(parprim_type out, parprim_op op, unsigned flags);

static inline bool pp_holds_words(const struct pp_totals *totals, parprim_type type)
{
    return pp_types[type].bytes == totals->form.bytes && totals->form.rule != LEAST;
}

/* Between words and items of the input's, the output's or the accumulator's type. */
void pp_read_words(const struct pp_totals *totals, void *words, const void *items,
                   parprim_type type, size_t count);
void pp_write_words(const struct pp_totals *totals, void *items, parprim_type type,
                    const void *words, size_t count);

/* Calls function(the form as a constant, ...). */
#define WITH_RULE(known, bytes, function, ...)                                                     \
    ((known).rounds && (known).rule == ADD                                                         \
         ? function((struct form){bytes, ADD, true}, __VA_ARGS__)                                  \
     : (known).rounds           ? function((struct form){bytes, MULTIPLY, true}, __VA_ARGS__)      \
     : (known).rule == ADD      ? function((struct form){bytes, ADD, false}, __VA_ARGS__)          \
     : (known).rule == MULTIPLY ? function((struct form){bytes, MULTIPLY, false}, __VA_ARGS__)     \
     : (known).rule == AND      ? function((struct form){bytes, AND, false}, __VA_ARGS__)          \
     : (known).rule == OR       ? function((struct form){bytes, OR, false}, __VA_ARGS__)           \
     : (known).rule == XOR      ? function((struct form){bytes, XOR, false}, __VA_ARGS__)          \
                                : function((struct form){bytes, LEAST, false}, __VA_ARGS__))
#define WITH_FORM(known, ...)                                                                      \
    ((known).bytes == 8 ? WITH_RULE(known, 8, __VA_ARGS__) : WITH_RULE(known, 4, __VA_ARGS__))

PP_GENERIC uint64_t combine(struct form form, uint64_t a, uint64_t b)
{
    if (!form.rounds)
        return pp_apply_rule(form.rule, a, b);
    if (form.bytes == 4) {
        const float x = pp_float_of((uint32_t)a);
        const float y = pp_float_of((uint32_t)b);
        return pp_bits_of(form.rule == ADD ? x + y : x * y);
    }
    const double x = pp_double_of(a);
    const double y = pp_double_of(b);
    return pp_bits_of_double(form.rule == ADD ? x + y : x * y);
}

#endif
