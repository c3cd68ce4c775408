/* Conversions between items and the words that are combined. */
#include "lib/host/totals.h"

#include "lib/core/operands.h"
#include "lib/host/numbers.h"

struct pp_totals pp_totals_of(parprim_type out, parprim_op op, unsigned flags)
{
    const parprim_type accumulator = pp_accumulator_of(out);
    const struct pp_monoid monoid = {pp_operator_of(op), (unsigned)pp_code_bytes(accumulator),
                                     pp_rounds(out, op)};
    const uint64_t neutral = pp_neutral(monoid);
    return (struct pp_totals){
        monoid, pp_operand_order(pp_number_of(accumulator), op), neutral,
        .identity = op == PARPRIM_SUM ? 0 : neutral + pp_identity_inset(out, op, flags)};
}

PP_GENERIC void extend(void *restrict words, size_t word_bytes, const void *restrict items,
                       size_t item_bytes, size_t count, uint64_t flip, uint64_t sign)
{
    for (size_t i = 0; i < count; i++)
        pp_store(words, i, word_bytes, (pp_load(items, i, item_bytes) ^ flip ^ sign) - sign);
}

PP_GENERIC void convert_integers(const struct pp_totals *totals, void *words, size_t word_bytes,
                                 const void *items, parprim_type type, size_t count)
{
    const size_t bytes = pp_types[type].bytes;
    const uint64_t sign =
        totals->monoid.op == PP_OP_SUM && pp_types[type].is_signed ? pp_sign_bit(bytes) : 0;
    if (bytes == 1)
        extend(words, word_bytes, items, 1, count, totals->order.flip, sign);
    else if (bytes == 2)
        extend(words, word_bytes, items, 2, count, totals->order.flip, sign);
    else if (bytes == 4)
        extend(words, word_bytes, items, 4, count, totals->order.flip, sign);
    else
        extend(words, word_bytes, items, 8, count, totals->order.flip, sign);
}

/* `words` may equal `items`. */
PP_GENERIC void encode_floats(void *words, const void *items, unsigned bytes, size_t count,
                              uint64_t negate)
{
    const struct pp_number number = {bytes, PP_IEEE, true};
    const struct pp_order order = {pp_infinity_of(number), negate, 0};
    for (size_t i = 0; i < count; i++)
        pp_store(words, i, bytes, pp_encode_merging_nans(bytes, order, pp_load(items, i, bytes)));
}

/* Never for items that are words already. */
static void convert_floats(const struct pp_totals *totals, void *words, const void *items,
                           parprim_type type, size_t count)
{
    if (type == PARPRIM_F64) {
        encode_floats(words, items, 8, count, totals->order.negate);
        return;
    }
    if (totals->monoid.bytes == 8) {
        for (size_t i = 0; i < count; i++)
            pp_store(words, i, 8, pp_bits_of_double(pp_float_of((uint32_t)pp_load(items, i, 4))));
        return;
    }
    if (type == PARPRIM_F16)
        for (size_t i = 0; i < count; i++)
            pp_store(words, i, 4, pp_bits_of(pp_widen_f16((uint32_t)pp_load(items, i, 2))));
    else if (type == PARPRIM_BF16)
        for (size_t i = 0; i < count; i++)
            pp_store(words, i, 4, pp_bits_of(pp_widen_bf16((uint32_t)pp_load(items, i, 2))));
    if (type == PARPRIM_F32 || !totals->monoid.rounds)
        encode_floats(words, type == PARPRIM_F32 ? items : words, 4, count, totals->order.negate);
}

void pp_read_words(const struct pp_totals *totals, void *words, const void *items,
                   parprim_type type, size_t count)
{
    if (pp_holds_words(totals, type))
        memcpy(words, items, count * totals->monoid.bytes);
    else if (pp_types[type].is_float)
        convert_floats(totals, words, items, type, count);
    else if (totals->monoid.bytes == 8)
        convert_integers(totals, words, 8, items, type, count);
    else
        convert_integers(totals, words, 4, items, type, count);
}

PP_GENERIC void write_as(struct pp_number type, void *restrict items, const void *restrict words,
                         size_t count, const struct pp_order *restrict order)
{
    const size_t word_bytes = pp_max(type.bytes, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = pp_load(words, i, word_bytes);
        if (type.format == PP_WHOLE)
            bits = pp_encode_integer(*order, bits);
        else if (order->infinity)
            bits = pp_decode_float(word_bytes, *order, bits);
        if (type.format != PP_WHOLE && type.bytes == 2)
            bits = pp_round_single(type, pp_float_of((uint32_t)bits));
        pp_store(items, i, type.bytes, bits);
    }
}

void pp_write_words(const struct pp_totals *totals, void *items, parprim_type type,
                    const void *words, size_t count)
{
    PP_WITH_NUMBER(pp_number_of(type), write_as, items, words, count, &totals->order)
}
