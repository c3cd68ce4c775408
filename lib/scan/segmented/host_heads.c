/* Finding the heads of segments on the CPU. */
#include "lib/scan/segmented/host_heads.h"

#include "lib/scan/host.h"

enum { WORD_BITS = 32 };

/* Bit i tells whether byte i is not 0. */
static uint32_t nonzero_bytes(const uint8_t bytes[WORD_BITS])
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < WORD_BITS / 8; i++) {
        const uint64_t word = pp_load(bytes, i, 8);
        const uint64_t top_bits = (((word & low_bits) + low_bits) | word) & ~low_bits;
        bits |= (uint32_t)(top_bits * 0x0002040810204081 >> 56) << 8 * i;
    }
    return bits;
}

PP_GENERIC bool is_head(struct pp_key_form form, uint64_t infinity, const void *array, size_t index,
                        bool are_flags)
{
    if (are_flags)
        return pp_load(array, index, form.bytes) != 0;
    if (form.bytes > sizeof(uint64_t))
        return memcmp((const char *)array + index * form.bytes,
                      (const char *)array + (index - 1) * form.bytes, form.bytes) != 0;
    const uint64_t own = pp_load(array, index, form.bytes);
    const uint64_t before = pp_load(array, index - 1, form.bytes);
    const struct pp_order order = {.infinity = infinity};
    if (form.coding == PP_INTEGER)
        return own != before;
    return pp_encode_by_value(form.bytes, order, own) !=
           pp_encode_by_value(form.bytes, order, before);
}

PP_GENERIC void mark_items(struct pp_key_form form, uint32_t *bits, uint64_t infinity,
                           const void *array, size_t first, size_t end, bool are_flags)
{
    for (; first < end; first += WORD_BITS) {
        uint8_t heads[WORD_BITS] = {0};
        pp_prefetch_ahead((const char *)array + first * form.bytes, false);
        if (first > 0 && first + WORD_BITS <= end) /* a constant count vectorises */
            for (size_t i = 0; i < WORD_BITS; i++)
                heads[i] = is_head(form, infinity, array, first + i, are_flags);
        else
            for (size_t i = first == 0; i < WORD_BITS && first + i < end; i++)
                heads[i] = is_head(form, infinity, array, first + i, are_flags);
        *bits++ = nonzero_bytes(heads);
    }
}

static void mark_offsets(uint32_t *bits, const struct pp_heads *heads, size_t first, size_t count)
{
    size_t segment = 0;
    for (size_t above = heads->segments; segment < above;) {
        const size_t middle = (segment + above) / 2;
        if (pp_offset_at(heads, middle) < first)
            segment = middle + 1;
        else
            above = middle;
    }
    for (; segment < heads->segments; segment++) {
        const uint64_t place = pp_offset_at(heads, segment) - first;
        if (place >= count)
            return;
        bits[place / WORD_BITS] |= 1U << place % WORD_BITS;
    }
}

static void mark_rows(uint32_t *bits, size_t length, size_t first, size_t count)
{
    for (size_t place = pp_round_up(first, length) - first; place < count; place += length)
        bits[place / WORD_BITS] |= 1U << place % WORD_BITS;
}

void pp_find_heads(uint32_t *bits, const struct pp_heads *heads, parprim_type type, size_t first,
                   size_t count)
{
    const uint64_t infinity = pp_infinity_of(pp_number_of(type));
    const size_t end = first + count;
    if (heads->source == PP_HEAD_OFFSETS) {
        mark_offsets(bits, heads, first, count);
    } else if (heads->source == PP_HEAD_ROWS) {
        mark_rows(bits, heads->length, first, count);
    } else if (heads->source == PP_HEAD_FLAGS && heads->bytes == 1) {
        mark_items((struct pp_key_form){1, PP_INTEGER}, bits, infinity, heads->array, first, end,
                   true);
    } else if (heads->source == PP_HEAD_FLAGS) {
        mark_items((struct pp_key_form){4, PP_INTEGER}, bits, infinity, heads->array, first, end,
                   true);
    } else if (heads->source == PP_HEAD_KEYS) {
        PP_WITH_KEY_FORM(pp_key_form_of(type, false), mark_items, bits, infinity, heads->array,
                         first, end, false)
    }
}
