/* Reductions and segmented scans convert items of every type to words of 4 or 8 bytes, so that
 * their loops are compiled only for those. */
#ifndef PP_HOST_TOTALS_H
#define PP_HOST_TOTALS_H

#include "lib/host/words.h"

struct pp_totals {
    struct pp_monoid monoid;
    struct pp_order order;
    uint64_t neutral;
    uint64_t identity; /* the total of no items: pp_identity_of() as a word */
};

struct pp_totals pp_totals_of(parprim_type out, parprim_op op, unsigned flags);

/* Whether items of this type need no conversion. */
static inline bool pp_holds_words(const struct pp_totals *totals, parprim_type type)
{
    return pp_types[type].bytes == totals->monoid.bytes && totals->monoid.op != PP_OP_GREATEST;
}

/* Between words and items of the input's, the output's or the accumulator's type. */
void pp_read_words(const struct pp_totals *totals, void *words, const void *items,
                   parprim_type type, size_t count);
void pp_write_words(const struct pp_totals *totals, void *items, parprim_type type,
                    const void *words, size_t count);

/* PP_WITH_MONOID(monoid, generic, ...) gives generic(monoid, ...) with the monoid as a constant. */
#define PP_WITH_MONOID(known, ...)                                                                 \
    ((known).bytes == 8 ? PP_WITH_OP(known, 8, __VA_ARGS__) : PP_WITH_OP(known, 4, __VA_ARGS__))
#define PP_WITH_OP(known, bytes, generic, ...)                                                     \
    ((known).rounds && (known).op == PP_OP_SUM                                                     \
         ? generic((struct pp_monoid){PP_OP_SUM, bytes, true}, __VA_ARGS__)                        \
     : (known).rounds ? generic((struct pp_monoid){PP_OP_PRODUCT, bytes, true}, __VA_ARGS__)       \
     : (known).op == PP_OP_SUM ? generic((struct pp_monoid){PP_OP_SUM, bytes, false}, __VA_ARGS__) \
     : (known).op == PP_OP_PRODUCT                                                                 \
         ? generic((struct pp_monoid){PP_OP_PRODUCT, bytes, false}, __VA_ARGS__)                   \
     : (known).op == PP_OP_AND ? generic((struct pp_monoid){PP_OP_AND, bytes, false}, __VA_ARGS__) \
     : (known).op == PP_OP_OR  ? generic((struct pp_monoid){PP_OP_OR, bytes, false}, __VA_ARGS__)  \
     : (known).op == PP_OP_XOR                                                                     \
         ? generic((struct pp_monoid){PP_OP_XOR, bytes, false}, __VA_ARGS__)                       \
         : generic((struct pp_monoid){PP_OP_GREATEST, bytes, false}, __VA_ARGS__))

#endif
