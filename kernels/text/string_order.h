/* The order of strings, by keys that each hold eight of their bytes. Both back ends compile it. */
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
};

/* One of a tie: strings with equal first keys, which go on after them. */
struct __attribute__((aligned(16))) pp_tied_string {
    uint64_t second_key;
    uint32_t start;
    uint32_t tie_first;
};

struct pp_tie {
    uint32_t first, length;
};

/* 0 if no unit of a window or key ends a string. Otherwise its lowest set bit is bit 7 of the
 * lowest unit that does. */
PP_GENERIC uint64_t pp_string_ends(const struct pp_string_text *text, uint64_t units)
{
    const uint64_t differences = (units ^ text->terminators) | ~(text->each_unit * 0xff);
    return (differences - PP_EACH_BYTE) & ~differences & PP_EACH_BYTE << 7;
}

/* The string's window from byte `depth` on, first unit highest, with zeros after its end. */
PP_GENERIC uint64_t pp_string_key(const struct pp_string_text *text, uint32_t start, uint64_t depth)
{
    const uint64_t at = (uint64_t)start * text->unit_bytes + depth;
    const uint64_t window = pp_text_window(text->first, text->bytes, at, text->terminators);
    const uint64_t ends = pp_string_ends(text, window);
    const uint64_t units = window & (((ends & -ends) << (8 * text->unit_bytes - 7)) - 1);
    return text->unit_bytes == 1 ? pp_reverse_bytes(units) : units << 32 | units >> 32;
}

/* From `depth` on, passes the strides in which two strings are equal and do not end. A merge takes
 * as long as its longest comparison, and that waits for one load after another. */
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
    uint64_t key_a = a.second_key;
    uint64_t key_b = b.second_key;
    for (uint64_t depth = 2 * (uint64_t)PP_WINDOW_BYTES;
         key_a == key_b && !pp_string_ends(text, key_a) && a.start != b.start;
         depth += PP_WINDOW_BYTES) {
        if (depth == PP_STRIDE_DEPTH)
            depth = pp_skip_common(text, a.start, b.start, depth);
        key_a = pp_string_key(text, a.start, depth);
        key_b = pp_string_key(text, b.start, depth);
    }
    return key_a < key_b;
}

/* How many of the `room` sorted keys next to `key`, in `direction`, equal it. */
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

/* The tie round one of `count` sorted first keys. A string that is in its place is a tie of one. */
PP_GENERIC struct pp_tie pp_tie_at(const struct pp_string_text *text, const uint64_t *keys,
                                   uint32_t count, uint32_t at)
{
    struct pp_tie tie = {at, 1};
    if (!pp_string_ends(text, keys[at])) {
        tie.first -= pp_equal_neighbours(keys + at, -1, at);
        tie.length += at - tie.first + pp_equal_neighbours(keys + at, 1, count - 1 - at);
    }
    return tie;
}

#endif
