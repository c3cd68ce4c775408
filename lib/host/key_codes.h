/* Keys as unsigned codes, by which the sort family orders them. A code is computed whenever it is
 * needed, so the keys themselves never change. */
#ifndef PP_HOST_KEY_CODES_H
#define PP_HOST_KEY_CODES_H

#include "lib/host/words.h"

enum pp_coding { PP_INTEGER, PP_FLOAT_BY_VALUE, PP_FLOAT_TOTAL };

/* What an instance is compiled for. */
struct pp_key_form {
    size_t bytes;
    enum pp_coding coding;
};

/* What else codes depend on. */
struct pp_key_order {
    uint64_t flip;
    uint64_t mask, high_mask; /* the bits of an integer that count, in each of its words */
    uint64_t infinity;
};

static inline struct pp_key_form pp_key_form_of(parprim_type key, bool keys_alone)
{
    const enum pp_coding floats = keys_alone ? PP_FLOAT_TOTAL : PP_FLOAT_BY_VALUE;
    return (struct pp_key_form){pp_types[key].bytes, pp_types[key].is_float ? floats : PP_INTEGER};
}

static inline struct pp_key_order pp_key_order_of(parprim_type key, bool descending)
{
    const struct pp_type_info *type = &pp_types[key];
    const size_t bytes = pp_min(type->bytes, sizeof(uint64_t));
    return (struct pp_key_order){
        .flip = pp_order_flip(bytes, type->is_signed && !type->is_float, descending),
        .mask = pp_all_bits(bytes),
        .high_mask = UINT64_MAX,
        .infinity = type->infinity,
    };
}

/* Lets only the bits from `begin` up to `end` count. They keep their places in the code. */
static inline void pp_key_order_narrow(struct pp_key_order *order, unsigned begin, unsigned end)
{
    order->mask = pp_low_bits(end) & ~pp_low_bits(begin);
    order->high_mask =
        pp_low_bits(end > 64 ? end - 64 : 0) & ~pp_low_bits(begin > 64 ? begin - 64 : 0);
}

/* These two use no more bits than words of this width have, which lets loops be vectorized. */
PP_GENERIC bool pp_is_less(uint64_t a, uint64_t b, size_t bytes)
{
    return bytes <= 4 ? (uint32_t)a < (uint32_t)b : a < b;
}

PP_GENERIC uint64_t pp_choose(bool first, uint64_t a, uint64_t b, size_t bytes)
{
    const uint32_t narrow = first ? (uint32_t)a : (uint32_t)b;
    return bytes <= 4 ? narrow : first ? a : b;
}

/* Negative NaNs keep their bits, which are the greatest; all else moves down to make room. */
PP_GENERIC uint64_t pp_total_float_code(uint64_t key, size_t bytes, uint64_t infinity)
{
    const uint64_t sign = pp_sign_bit(bytes);
    const uint64_t code = (pp_float_as_signed(key, bytes) ^ sign) - (sign - 1 - infinity);
    return pp_choose(pp_is_less(sign | infinity, key, bytes), key, code, bytes);
}

/* Both zeros get one code, and so do all NaNs. */
PP_GENERIC uint64_t pp_float_value_code(uint64_t key, size_t bytes, uint64_t infinity)
{
    const uint64_t sign = pp_sign_bit(bytes);
    const uint64_t magnitude = key & (sign - 1);
    const uint64_t negative = -(key >> (8 * bytes - 1));
    return pp_choose(pp_is_less(infinity, magnitude, bytes), sign + infinity + 1,
                     sign + ((magnitude ^ negative) - negative), bytes);
}

/* For keys of up to 64 bits. */
PP_GENERIC uint64_t pp_key_code(struct pp_key_form form, const struct pp_key_order *order,
                                uint64_t key)
{
    if (form.coding == PP_FLOAT_BY_VALUE)
        return pp_float_value_code(key, form.bytes, order->infinity) ^ order->flip;
    if (form.coding == PP_FLOAT_TOTAL)
        return pp_total_float_code(key, form.bytes, order->infinity) ^ order->flip;
    return (key ^ order->flip) & order->mask;
}

/* The code of any key. Only a U128 has a high word; other instances compile it away. */
struct pp_wide_code {
    uint64_t low, high;
};

PP_GENERIC struct pp_wide_code pp_wide_code_at(struct pp_key_form form,
                                               const struct pp_key_order *order, const void *keys,
                                               size_t index)
{
    if (form.bytes <= 8)
        return (struct pp_wide_code){pp_key_code(form, order, pp_load(keys, index, form.bytes)), 0};
    return (struct pp_wide_code){(pp_load(keys, 2 * index, 8) ^ order->flip) & order->mask,
                                 (pp_load(keys, 2 * index + 1, 8) ^ order->flip) &
                                     order->high_mask};
}

PP_GENERIC bool pp_comes_before(struct pp_key_form form, struct pp_wide_code a,
                                struct pp_wide_code b)
{
    if (form.bytes <= 8)
        return a.low < b.low;
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

#define PP_KEY_FORM_CASE(bytes, coding, generic, ...)                                              \
    case 3 * (bytes) + (coding):                                                                   \
        generic((struct pp_key_form){bytes, coding}, __VA_ARGS__);                                 \
        break;

#define PP_KEY_FORM_CASES(bytes, ...)                                                              \
    PP_KEY_FORM_CASE(bytes, PP_INTEGER, __VA_ARGS__)                                               \
    PP_KEY_FORM_CASE(bytes, PP_FLOAT_BY_VALUE, __VA_ARGS__)                                        \
    PP_KEY_FORM_CASE(bytes, PP_FLOAT_TOTAL, __VA_ARGS__)

/* PP_WITH_KEY_FORM(form, generic, ...) calls generic(form, ...) with the form as a constant. */
#define PP_WITH_KEY_FORM(form, ...)                                                                \
    switch (3 * (form).bytes + (form).coding) {                                                    \
        PP_KEY_FORM_CASE(1, PP_INTEGER, __VA_ARGS__)                                               \
        PP_KEY_FORM_CASES(2, __VA_ARGS__)                                                          \
        PP_KEY_FORM_CASES(4, __VA_ARGS__)                                                          \
        PP_KEY_FORM_CASES(8, __VA_ARGS__)                                                          \
        PP_KEY_FORM_CASE(16, PP_INTEGER, __VA_ARGS__)                                              \
    default:                                                                                       \
        __builtin_unreachable();                                                                   \
    }

#endif
