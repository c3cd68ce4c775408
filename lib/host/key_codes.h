/* The key codes of lib/items/codes.h for the CPU's loops, which are compiled for each width and
 * coding. A code is computed whenever it is needed, so the keys themselves never change. */
#ifndef PP_HOST_KEY_CODES_H
#define PP_HOST_KEY_CODES_H

#include "lib/host/words.h"

enum pp_coding { PP_INTEGER, PP_FLOAT_BY_VALUE, PP_FLOAT_TOTAL };

/* What an instance is compiled for. */
struct pp_key_form {
    size_t bytes;
    enum pp_coding coding;
};

/* The fields of a sort's pp_order, and its range of bits. */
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
    const struct pp_order order = pp_sort_order(key, descending);
    return (struct pp_key_order){
        .flip = order.flip,
        .mask = pp_all_bits(pp_min(pp_types[key].bytes, sizeof(uint64_t))),
        .high_mask = UINT64_MAX,
        .infinity = order.infinity,
    };
}

/* Compares narrow codes in 32 bits, so that loops vectorise. */
PP_GENERIC bool pp_is_less(uint64_t a, uint64_t b, size_t bytes)
{
    return bytes <= 4 ? (uint32_t)a < (uint32_t)b : a < b;
}

/* For keys of up to 64 bits. */
PP_GENERIC uint64_t pp_key_code(struct pp_key_form form, const struct pp_key_order *order,
                                uint64_t key)
{
    const struct pp_order sort = {.infinity = order->infinity, .flip = order->flip};
    if (form.coding == PP_FLOAT_BY_VALUE)
        return pp_encode_by_value(form.bytes, sort, key);
    if (form.coding == PP_FLOAT_TOTAL)
        return pp_encode_float(form.bytes, sort, key);
    return pp_encode_integer(sort, key) & order->mask;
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
    const struct pp_order half = {.flip = order->flip};
    return (struct pp_wide_code){pp_encode_integer(half, pp_load(keys, 2 * index, 8)) & order->mask,
                                 pp_encode_integer(half, pp_load(keys, 2 * index + 1, 8)) &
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
