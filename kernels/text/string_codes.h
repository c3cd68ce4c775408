/* Offset-value codes, with which both back ends sort strings as integers.
 *
 * A string's *code* is made against another string, the *pivot*. From its highest bit down it has:
 *
 *     side     1 bit: whether the string is greater than the pivot
 *     offset   where they first differ, plus 1: its leading bit's place in 5 bits, then the bits
 *              below that. On the greater side they are inverted, as there a longer match is less.
 *     value    as much of the string's key at that offset as fits
 *     end      1 bit: whether the string ends within the value's whole units
 *
 * Codes against one pivot compare as their strings do, or are equal. A *tie* is a group of strings
 * that have one code and do not end within it. They share all bytes up to the value's end, the
 * tie's *depth*. A *round* codes them from there against one of their own, and sorts them again.
 * So a common prefix of any length is read once, and takes one round. */
#ifndef PP_KERNELS_TEXT_STRING_CODES_H
#define PP_KERNELS_TEXT_STRING_CODES_H

#include "kernels/text/string_order.h"
#include "lib/items/hashes.h"

enum {
    PP_CODE_HEAD_BITS = 6, /* the side, and the place of the offset's leading bit */
    /* Greater offsets count as this one. Their strings still part, by their sides. */
    PP_CODE_MAX_OFFSET = 1 << 30
};

/* In all these a code is the lowest `bits` bits of a word, at least 40. The rest are ignored. */

/* The code of a string that equals the pivot, which lies between the two sides. */
PP_GENERIC uint64_t pp_pivot_code(unsigned bits)
{
    return ((uint64_t)1 << (bits - 1)) - 1;
}

PP_GENERIC bool pp_code_is_greater(uint64_t code, unsigned bits)
{
    return code >> (bits - 1) & 1;
}

PP_GENERIC bool pp_code_ends(uint64_t code)
{
    return code & 1;
}

PP_GENERIC unsigned pp_code_value_bits(uint32_t offset, unsigned bits)
{
    return bits - PP_CODE_HEAD_BITS - pp_bit_length(offset + 1);
}

/* The bytes of the units that a value holds in full. */
PP_GENERIC unsigned pp_code_value_bytes(const struct pp_string_text *text, uint32_t offset,
                                        unsigned bits)
{
    return pp_code_value_bits(offset, bits) / 8 & -text->unit_bytes;
}

/* The string is known to share its first `depth` bytes with the pivot. */
PP_GENERIC uint64_t pp_string_code(const struct pp_string_text *text, uint32_t start,
                                   uint32_t pivot, uint32_t depth, unsigned bits)
{
    const struct pp_comparison found = pp_compare_strings(text, start, pivot, depth);
    if (found.sign == 0)
        return pp_pivot_code(bits);
    const uint32_t offset =
        found.offset < PP_CODE_MAX_OFFSET ? (uint32_t)found.offset : (uint32_t)PP_CODE_MAX_OFFSET;
    const unsigned place = pp_bit_length(offset + 1) - 1;
    const uint64_t head = (uint64_t)place << place | ((offset + 1) ^ 1U << place);
    const uint64_t inverse =
        ((uint64_t)(found.sign > 0) << (PP_CODE_HEAD_BITS + place)) - (uint64_t)(found.sign > 0);

    const unsigned value_bits = pp_code_value_bits(offset, bits);
    const uint64_t window = pp_string_window(text, start, offset);
    const uint64_t whole_units = ((uint64_t)1 << 8 * pp_code_value_bytes(text, offset, bits)) - 1;
    const uint64_t value = pp_window_key(text, window) >> (64 - value_bits);
    const bool ends = pp_string_ends(text, window) & whole_units;
    return ((head ^ inverse) << value_bits | value) << 1 | ends;
}

/* Not for the pivot's code. */
PP_GENERIC uint32_t pp_code_offset(uint64_t code, unsigned bits)
{
    const uint64_t fields = (pp_code_is_greater(code, bits) ? ~code : code) << (64 - bits);
    const unsigned place = (unsigned)(fields >> (64 - PP_CODE_HEAD_BITS));
    const uint32_t leading_bit = 1U << place;
    const uint32_t low_bits = (uint32_t)(fields >> (64 - PP_CODE_HEAD_BITS - place));
    return leading_bit + (low_bits & (leading_bit - 1)) - 1;
}

/* For a code that does not end. */
PP_GENERIC uint32_t pp_tie_depth(const struct pp_string_text *text, uint64_t code, unsigned bits)
{
    const uint32_t offset = pp_code_offset(code, bits);
    return offset + pp_code_value_bytes(text, offset, bits);
}

/* Which of a tie's strings is its pivot: the middle one in round 0. It moves on by the golden
 * ratio, so that no simple arrangement gives a poor pivot round after round. */
PP_GENERIC uint32_t pp_pivot_index(uint32_t length, uint32_t round)
{
    return (uint32_t)((uint64_t)length * ((1U << 31) + round * PP_GOLDEN_32) >> 32);
}

#endif
