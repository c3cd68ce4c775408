/* The units of a segmented scan and where its segments lie, in C that both back ends compile. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_HEADS_H
#define PP_KERNELS_SCAN_SEGMENTED_HEADS_H

#include "lib/items/offsets.h"

#include <stdbool.h>

/* These fix the bracketing of float sums (doc/scan.md), so they are not tuning. Bytes are those of
 * totals, which have 4 or 8 whatever the items have. */
enum {
    PP_SEGMENTED_THREAD_BYTES = 128,
    PP_SEGMENTED_LANES = 32,
    PP_SEGMENTED_TILE_WARPS = 8,
    PP_SEGMENTED_THREADS = PP_SEGMENTED_LANES * PP_SEGMENTED_TILE_WARPS,
    PP_SEGMENTED_TILE_BYTES = PP_SEGMENTED_THREAD_BYTES * PP_SEGMENTED_THREADS
};

enum pp_head_source { PP_NO_HEADS, PP_HEAD_FLAGS, PP_HEAD_KEYS, PP_HEAD_OFFSETS, PP_HEAD_ROWS };

/* A head is the lowest index of a segment. Rows are indexed as if they had no padding. */
struct pp_heads {
    enum pp_head_source source;
    uint32_t bytes; /* of a flag, key or offset */
    const void *array;
    uint64_t segments;        /* with offsets */
    uint64_t length, padding; /* of a row */
};

/* The items that some segment covers. Those outside it are neither read nor written. */
struct pp_extent {
    uint64_t begin, end;
};

PP_GENERIC uint64_t pp_offset_at(const struct pp_heads *heads, uint64_t index)
{
    return pp_index_at(heads->array, heads->bytes, index);
}

/* It lies within the `count` items even if the offsets are wrong. */
PP_GENERIC struct pp_extent pp_extent_of(const struct pp_heads *heads, uint64_t count)
{
    struct pp_extent extent = {0, count};
    if (heads->source == PP_HEAD_OFFSETS) {
        const uint64_t first = pp_offset_at(heads, 0);
        const uint64_t last = pp_offset_at(heads, heads->segments);
        extent.end = last < count ? last : count;
        extent.begin = first < extent.end ? first : extent.end;
    }
    return extent;
}

/* Whether a carry is stopped at the extent's end, or else at its beginning: by an empty segment
 * there, or by a flag on the first item. */
PP_GENERIC bool pp_is_closed(const struct pp_heads *heads, struct pp_extent extent, bool at_end)
{
    if (heads->source == PP_HEAD_FLAGS)
        return !at_end && extent.end > 0 &&
               (heads->bytes == 1 ? *(const uint8_t *)heads->array
                                  : *(const uint32_t *)heads->array);
    if (heads->source != PP_HEAD_OFFSETS || heads->segments < 2)
        return false;
    return pp_offset_at(heads, at_end ? heads->segments - 1 : 1) ==
           (at_end ? extent.end : extent.begin);
}

/* Masks of a thread tile's items. Bit i stands for the one that is i after its lowest index. */
struct pp_thread_marks {
    uint32_t live;     /* within the extent */
    uint32_t restarts; /* the running value starts afresh at these */
    uint32_t last;     /* the last one of the whole scan */
};

PP_GENERIC uint32_t pp_items_below(uint64_t limit, uint64_t first, uint32_t items)
{
    const uint64_t below = limit > first ? limit - first : 0;
    return (uint32_t)(((uint64_t)1 << (below < items ? below : items)) - 1);
}

PP_GENERIC uint32_t pp_item_at(uint64_t index, uint64_t first, uint32_t items)
{
    return index - first < items ? 1U << (index - first) : 0;
}

/* `head_bits` covers the thread tile's items and the one after them. */
PP_GENERIC struct pp_thread_marks pp_mark_items(const struct pp_heads *heads,
                                                struct pp_extent extent, uint64_t first,
                                                uint32_t items, uint64_t head_bits, bool backward,
                                                bool has_initial)
{
    if (extent.begin < first && first + items < extent.end) { /* as nearly all are */
        const uint32_t all = UINT32_MAX >> (32 - items);
        const struct pp_thread_marks inner = {all, (uint32_t)(head_bits >> backward) & all, 0};
        return inner;
    }
    const uint32_t live =
        pp_items_below(extent.end, first, items) & ~pp_items_below(extent.begin, first, items);
    const uint32_t lowest = pp_item_at(extent.begin, first, items) & live;
    const uint32_t highest = pp_item_at(extent.end - 1, first, items) & live;
    const uint32_t opening = backward ? highest : lowest;
    struct pp_thread_marks marks = {live, ((uint32_t)(head_bits >> backward) & live) | opening,
                                    backward ? lowest : highest};
    if (opening && has_initial && !pp_is_closed(heads, extent, backward))
        marks.restarts &= ~opening;
    return marks;
}

/* The items that end a run of keys. */
PP_GENERIC uint32_t pp_tails_of(struct pp_thread_marks marks, uint64_t head_bits)
{
    return ((uint32_t)(head_bits >> 1) & marks.live) | marks.last;
}

/* Bit i tells whether a row begins at `first` + i, for i up to 32 at least. */
PP_GENERIC uint64_t pp_row_heads(uint64_t first, uint64_t length)
{
    const uint64_t column = first % length;
    const uint64_t next = column ? length - column : 0;
    uint64_t bits = next <= 32 ? (uint64_t)1 << next : 0;
    for (uint64_t reach = length; reach <= 32; reach *= 2)
        bits |= bits << reach;
    return bits;
}

#endif
