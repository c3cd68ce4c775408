/* The order of strings, by 64-bit keys that each hold eight of their bytes, for both back ends.
 *
 * A prefix must come first, so a terminator other than 0 is *lowered* below all other bytes: keys
 * hold each unit's (byte's or word's) rank in place of its value. Read a unit as bytes, highest
 * first, and drop the terminators at its low end. Its rank in the dictionary order of what remains
 * is its value with zeros for the dropped bytes, plus how many of its bytes are below the
 * terminator. */
#ifndef PP_KERNELS_TEXT_STRING_ORDER_H
#define PP_KERNELS_TEXT_STRING_ORDER_H

#include "kernels/text/window.h"
#include "lib/items/bits.h"

#include <stdbool.h>

#define PP_EACH_BYTE UINT64_C(0x0101010101010101)

struct pp_string_text {
    const uint8_t *first;
    uint64_t bytes;
    uint32_t unit_bytes;
    uint64_t each_unit;   /* a window of units that are 1 */
    uint64_t terminators; /* and of units that are the terminator */
    uint64_t lowered;     /* a window of bytes that are the terminator, or 0 to compare by value */
};

struct pp_comparison {
    int sign;        /* as of strcmp() */
    uint64_t offset; /* in bytes: of the first unit that differs, or else of one of the last */
};

/* The SWAR test for a zero byte: 0 if no unit of the window ends a string. Otherwise its lowest set
 * bit is bit 7 of the first unit that does. */
PP_GENERIC uint64_t pp_string_ends(const struct pp_string_text *text, uint64_t units)
{
    const uint64_t differences = (units ^ text->terminators) | ~(text->each_unit * 0xff);
    return (differences - PP_EACH_BYTE) & ~differences & PP_EACH_BYTE << 7;
}

/* 1 in each byte that is less than the same byte of `limits`, and 0 in the others. */
PP_GENERIC uint64_t pp_bytes_below(uint64_t bytes, uint64_t limits)
{
    const uint64_t top_bits = PP_EACH_BYTE << 7;
    const uint64_t low_bits_reach = (bytes | top_bits) - (limits & ~top_bits);
    return (((~bytes & limits) | ~((bytes ^ limits) | low_bits_reach)) & top_bits) >> 7;
}

PP_GENERIC uint32_t pp_word_rank(uint32_t word, uint64_t lowered)
{
    const uint32_t each_byte = (uint32_t)PP_EACH_BYTE;
    const uint32_t differences = word ^ (uint32_t)lowered;
    const uint32_t dropped = (((differences - 1) & ~differences) >> 7 & each_byte) * 0xff;
    return (word & ~dropped) + ((uint32_t)pp_bytes_below(word, lowered) * each_byte >> 24);
}

PP_GENERIC uint64_t pp_string_window(const struct pp_string_text *text, uint32_t start,
                                     uint64_t depth)
{
    const uint64_t at = (uint64_t)start * text->unit_bytes + depth;
    return pp_text_window(text->first, text->bytes, at, text->terminators);
}

/* The window's units or their ranks, the first highest, with zeros after the string's end. */
PP_GENERIC uint64_t pp_window_key(const struct pp_string_text *text, uint64_t window)
{
    const uint64_t ends = pp_string_ends(text, window);
    const uint64_t end = ends & -ends;
    if (text->unit_bytes == 1)
        return pp_reverse_bytes(text->lowered ? (window + pp_bytes_below(window, text->lowered)) &
                                                    ((end >> 7) - 1)
                                              : window & ((end << 1) - 1));
    if (text->lowered)
        window = (uint64_t)pp_word_rank((uint32_t)(window >> 32), text->lowered) << 32 |
                 pp_word_rank((uint32_t)window, text->lowered);
    window &= (end << 25) - 1;
    return window << 32 | window >> 32;
}

/* Skips, from `depth` on, the strides in which two strings are equal and do not end. A kernel lasts
 * as long as its longest comparison, so that one needs several loads in flight. */
PP_GENERIC uint64_t pp_skip_common(const struct pp_string_text *text, uint32_t a, uint32_t b,
                                   uint64_t depth)
{
    const uint64_t at_a = (uint64_t)a * text->unit_bytes;
    const uint64_t at_b = (uint64_t)b * text->unit_bytes;
    const uint64_t reach = (a > b ? at_a : at_b) + PP_STRIDE_BYTES + PP_WINDOW_BYTES;
    for (; reach + depth <= text->bytes; depth += PP_STRIDE_BYTES) {
        uint64_t of_a[PP_STRIDE_WINDOWS], of_b[PP_STRIDE_WINDOWS], stops = 0;
        pp_text_stride(of_a, text->first + at_a + depth);
        pp_text_stride(of_b, text->first + at_b + depth);
        for (int i = 0; i < PP_STRIDE_WINDOWS; i++)
            stops |= (of_a[i] ^ of_b[i]) | pp_string_ends(text, of_a[i]);
        if (stops)
            break;
    }
    return depth;
}

/* The strings are known to share their first `depth` bytes, and not to end within them. */
PP_GENERIC struct pp_comparison pp_compare_strings(const struct pp_string_text *text, uint32_t a,
                                                   uint32_t b, uint64_t depth)
{
    struct pp_comparison result = {0, depth};
    if (a == b)
        return result;
    for (;; result.offset += PP_WINDOW_BYTES) {
        if (result.offset == depth + PP_STRIDE_DEPTH)
            result.offset = pp_skip_common(text, a, b, result.offset);
        const uint64_t of_a = pp_string_window(text, a, result.offset);
        const uint64_t of_b = pp_string_window(text, b, result.offset);
        if (of_a == of_b && !pp_string_ends(text, of_a))
            continue;
        const uint64_t key_a = pp_window_key(text, of_a);
        const uint64_t key_b = pp_window_key(text, of_b);
        if (key_a != key_b) {
            result.sign = key_a < key_b ? -1 : 1;
            result.offset += (64 - pp_bit_length(key_a ^ key_b)) / 8 & -text->unit_bytes;
        }
        return result;
    }
}

#endif
