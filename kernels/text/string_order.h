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

/* A member of a *tie*: a group of strings that have equal first keys and do not end within them. */
struct __attribute__((aligned(16))) pp_tied_string {
    uint64_t second_key;
    uint32_t start;
    uint32_t tie_first;
};

struct pp_tie {
    uint32_t first, length;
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

/* Whether the word of this rank ends a string. Then the rank's low bytes were terminators, and are
 * now zeros but for a count of at most 3. */
PP_SELDOM bool pp_rank_ends(uint32_t rank, uint64_t lowered)
{
    for (uint32_t dropped = 0xff; dropped != UINT32_MAX && (rank & dropped) <= 3;
         dropped = dropped << 8 | 0xff)
        if (pp_word_rank((rank & ~dropped) | ((uint32_t)lowered & dropped), lowered) == rank)
            return true;
    return rank == 0;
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

PP_GENERIC uint64_t pp_string_key(const struct pp_string_text *text, uint32_t start, uint64_t depth)
{
    return pp_window_key(text, pp_string_window(text, start, depth));
}

/* Whether a string ends within its key. Zeros follow a string's end, so of ranks the last tells. */
PP_GENERIC bool pp_key_ends(const struct pp_string_text *text, uint64_t key)
{
    if (!text->lowered)
        return pp_string_ends(text, key);
    return text->unit_bytes == 1 ? (uint8_t)key == 0 : pp_rank_ends((uint32_t)key, text->lowered);
}

/* Skips, from `depth` on, the strides in which two strings are equal and do not end. A merge level
 * lasts as long as its longest comparison, so that one needs several loads in flight. */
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

/* Whether `a` is less than `b`, of the same tie. */
PP_GENERIC bool pp_string_precedes(const struct pp_string_text *text, struct pp_tied_string a,
                                   struct pp_tied_string b)
{
    if (a.second_key != b.second_key || pp_key_ends(text, a.second_key) || a.start == b.start)
        return a.second_key < b.second_key;
    for (uint64_t depth = 2 * (uint64_t)PP_WINDOW_BYTES;; depth += PP_WINDOW_BYTES) {
        if (depth == PP_STRIDE_DEPTH)
            depth = pp_skip_common(text, a.start, b.start, depth);
        const uint64_t of_a = pp_string_window(text, a.start, depth);
        const uint64_t of_b = pp_string_window(text, b.start, depth);
        if (of_a != of_b || pp_string_ends(text, of_a))
            return pp_window_key(text, of_a) < pp_window_key(text, of_b);
    }
}

/* Galloping search: how many of the `room` sorted keys next to `key`, in `direction`, equal it. */
PP_GENERIC uint32_t pp_equal_neighbours(const uint64_t *key, int64_t direction, uint32_t room)
{
    uint32_t equal = 0;
    uint32_t step = 1;
    for (; step <= room - equal && key[direction * (equal + step)] == *key; step *= 2)
        equal += step;
    for (step /= 2; step > 0; step /= 2)
        if (step <= room - equal && key[direction * (equal + step)] == *key)
            equal += step;
    return equal;
}

/* The tie that contains the sorted key `at`. A string already in its place is a tie of one. */
PP_GENERIC struct pp_tie pp_tie_at(const struct pp_string_text *text, const uint64_t *keys,
                                   uint32_t count, uint32_t at)
{
    struct pp_tie tie = {at, 1};
    if (!pp_key_ends(text, keys[at])) {
        tie.first -= pp_equal_neighbours(keys + at, -1, at);
        tie.length += at - tie.first + pp_equal_neighbours(keys + at, 1, count - 1 - at);
    }
    return tie;
}

#endif
