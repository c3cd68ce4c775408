/* The columns of a group-by, and the arithmetic on their items, for both back ends. */
#ifndef PP_KERNELS_GROUP_COLUMNS_H
#define PP_KERNELS_GROUP_COLUMNS_H

#include "lib/items/hashes.h"
#include "lib/items/operators.h"
#include "lib/items/sums.h"

#include <parprim/group.h>

#ifdef __CUDACC__
#define PP_ITEM_OF(bits) uint##bits##_t
#else /* arrays have whatever type the caller gave them */
#define PP_ITEM_OF(bits) pp_any_##bits
typedef uint16_t pp_any_16 __attribute__((may_alias));
typedef uint32_t pp_any_32 __attribute__((may_alias));
typedef uint64_t pp_any_64 __attribute__((may_alias));
#endif

PP_GENERIC pp_u64 pp_item_at(const void *items, unsigned bytes, pp_u64 at)
{
    return bytes == 4   ? ((const PP_ITEM_OF(32) *)items)[at]
           : bytes == 8 ? ((const PP_ITEM_OF(64) *)items)[at]
           : bytes == 2 ? ((const PP_ITEM_OF(16) *)items)[at]
                        : ((const uint8_t *)items)[at];
}

PP_GENERIC void pp_set_item(void *items, unsigned bytes, pp_u64 at, pp_u64 item)
{
    if (bytes == 4)
        ((PP_ITEM_OF(32) *)items)[at] = (uint32_t)item;
    else if (bytes == 8)
        ((PP_ITEM_OF(64) *)items)[at] = item;
    else if (bytes == 2)
        ((PP_ITEM_OF(16) *)items)[at] = (uint16_t)item;
    else
        ((uint8_t *)items)[at] = (uint8_t)item;
}

/* Keys. A row's keys are hashed into one *word*. Up to 8 bytes of them are packed and then mixed
 * one to one, so equal words mean equal keys. Only *wide* keys must be compared as well. */

/* A key column, or one half of a U128 column. */
struct pp_key_part {
    const void *in;
    void *out;       /* may be NULL */
    pp_u64 infinity; /* 0 for integers */
    pp_u64 weight;   /* the power of two that packs it into the word */
    unsigned bytes;
    unsigned step; /* from one row's item to the next: 1, or 2 for a half */

    bool mixes; /* the word is mixed after this part */
};

struct pp_group_keys {
    struct pp_key_part parts[PARPRIM_GROUP_MAX_KEY_COLUMNS + 1];
    unsigned part_count;
    unsigned hashed_parts; /* fewer only in tests, which make words collide */
    bool is_wide;
    pp_u64 salt; /* random, so that no input can be prepared to collide; it changes no result */
};

/* One value for both zeros, and one for all NaNs. */
PP_GENERIC_ON_WORDS pp_word pp_canonical_float(const struct pp_key_part *part, pp_word item)
{
    const pp_word magnitude = item & (pp_word)(pp_sign_bit(part->bytes) - 1);
    return magnitude > (pp_word)part->infinity ? (pp_word)part->infinity + 1 : magnitude ? item : 0;
}

PP_GENERIC bool pp_same_keys(const struct pp_group_keys *keys, pp_u64 row, pp_u64 other_row)
{
    bool same = true;
    PP_RARE_LOOP
    for (unsigned p = 0; p < keys->part_count; p++) {
        const struct pp_key_part *part = &keys->parts[p];
        const pp_u64 a = pp_item_at(part->in, part->bytes, row * part->step);
        const pp_u64 b = pp_item_at(part->in, part->bytes, other_row * part->step);
        same &= a == b ||
                (part->infinity && pp_canonical_float(part, a) == pp_canonical_float(part, b));
    }
    return same;
}

/* Values. Each item becomes a *term*, and a group's terms are combined into its *total*, in any
 * order. A total of no terms is 0 for every operator, so clearing memory readies any of them. Only
 * the totals of float sums use the high half of a struct pp_sum. */

/* Group sizes are one more column: a sum of ones, with no `in`. */
enum { PP_GROUP_COLUMNS = PARPRIM_GROUP_MAX_VALUE_COLUMNS + 1 };

struct pp_group_column {
    const void *in;
    void *out;
    struct pp_number in_type, out_type;
    struct pp_monoid monoid; /* of 4 or 8 bytes; never PP_OP_AND */
    struct pp_order order;   /* encodes items. Its `flip` is 1 for a product. */
    pp_u64 sign;             /* to extend, in a sum of signed integers; otherwise 0 */
    unsigned headroom;       /* see pp_working_scale() */
    unsigned planes;         /* the 32-bit words of a total in a GPU's shared memory */
    unsigned entry_word;     /* where a table's entry has the total */
};

/* For any column but a float sum. */
PP_GENERIC pp_u64 pp_integer_term(const struct pp_group_column *column, pp_u64 item)
{
    if (column->order.infinity)
        return pp_encode_float(column->in_type.bytes, column->order, item);
    return ((item ^ column->sign) - column->sign) ^ column->order.flip;
}

PP_GENERIC pp_u64 pp_combine_terms(enum pp_operator op, pp_u64 a, pp_u64 b)
{
    return op == PP_OP_SUM        ? a + b
           : op == PP_OP_GREATEST ? (a > b ? a : b)
           : op == PP_OP_OR       ? a | b
           : op == PP_OP_XOR      ? a ^ b
                                  : ((a ^ 1) * (b ^ 1)) ^ 1;
}

/* An item of a float sum, as the F32 or F64 that is added. */
PP_GENERIC pp_u64 pp_summand(const struct pp_group_column *column, pp_u64 item)
{
    if (column->in_type.bytes == column->monoid.bytes)
        return item;
    const float value = pp_single_value(column->in_type, item);
    return column->monoid.bytes == 4 ? pp_bits_of(value) : pp_bits_of_double((double)value);
}

/* A total holds PP_SUM_PIECE terms. In a call with more rows, the scale of a finite sum is raised
 * by `headroom`, one for each doubling. It steps over the scale that stands for infinities. */
PP_GENERIC unsigned pp_working_scale(const struct pp_group_column *column, size_t bytes,
                                     unsigned greatest)
{
    const unsigned top = pp_sum_top_scale(bytes);
    const unsigned raised = greatest + column->headroom;
    return greatest == top ? top : raised + (raised == top);
}

PP_GENERIC pp_u64 pp_narrow_sum(const struct pp_group_column *column, pp_u64 sum)
{
    if (column->out_type.bytes > 2)
        return sum;
    if (pp_float_of((uint32_t)sum) != pp_float_of((uint32_t)sum)) /* a GPU would make another NaN */
        return pp_infinity_of(column->out_type) | pp_infinity_of(column->out_type) >> 1;
    return pp_round_single(column->out_type, pp_float_of((uint32_t)sum));
}

/* The output for a total. `greatest` is the scale of a float sum. */
PP_GENERIC pp_u64 pp_group_result(const struct pp_group_column *column, struct pp_sum total,
                                  unsigned greatest)
{
    if (column->monoid.rounds)
        return pp_narrow_sum(
            column, pp_sum_round(column->monoid.bytes, total,
                                 pp_working_scale(column, column->monoid.bytes, greatest)));
    if (column->order.infinity)
        return pp_decode_float(column->in_type.bytes, column->order, (pp_u64)total.low);
    return total.low ^ column->order.flip;
}

/* The same for a group of one row, by a shorter way. */
PP_GENERIC pp_u64 pp_lone_result(const struct pp_group_column *column, pp_u64 item)
{
    if (!column->monoid.rounds)
        return (item ^ column->sign) - column->sign;
    return pp_narrow_sum(column, pp_sum_onto(column->monoid.bytes, 0, pp_summand(column, item)));
}

#endif
