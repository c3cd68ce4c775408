/* A segmented scan's strips on the CPU: where each lies, where it restarts, and its items as words.
 * A `buffer` has PP_SEGMENTED_STRIP_BYTES. */
#ifndef PP_SCAN_SEGMENTED_HOST_WARP_TILES_H
#define PP_SCAN_SEGMENTED_HOST_WARP_TILES_H

#include "lib/host/totals.h"
#include "lib/scan/segmented/segmented.h"

enum { PP_SEGMENTED_STRIP_BYTES = PP_SEGMENTED_THREAD_BYTES * PP_SEGMENTED_LANES };

/* What stays the same throughout a call. */
struct pp_course {
    const struct pp_segmented_scan_plan *plan;
    struct pp_segmented_arrays arrays;
    struct pp_totals totals;
    struct pp_extent extent;
    size_t group_items, strip_items, tiles;
    bool backward, exclusive;
};

/* Its groups, and the bits of their restarts, are in scan order. */
struct pp_strip {
    size_t first;
    struct pp_extent live;
    struct pp_thread_marks marks[PP_SEGMENTED_LANES];
    uint32_t tails[PP_SEGMENTED_LANES];
    size_t runs; /* that end within it once marked; before it, when it is written */
};

static inline size_t pp_group_in_memory(const struct pp_course *course, size_t group)
{
    return course->backward ? PP_SEGMENTED_LANES - 1 - group : group;
}

/* `number` counts strips in scan order. */
void pp_mark_strip(const struct pp_course *course, struct pp_strip *strip, size_t number);

/* These two give the strip's place in the array if that holds whole words, and else `buffer`. */
const char *pp_read_strip(const struct pp_course *course, const struct pp_strip *strip,
                          char *buffer);
char *pp_place_for_outputs(const struct pp_course *course, const struct pp_strip *strip,
                           char *buffer);

/* Writes the outputs that were put in `buffer`. */
void pp_write_strip(const struct pp_course *course, const struct pp_strip *strip, char *buffer);

#endif
