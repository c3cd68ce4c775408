/* The check of segment offsets. */
#ifndef PP_ITEMS_OFFSETS_H
#define PP_ITEMS_OFFSETS_H

#include "lib/items/fault.h"
#include "lib/items/indices.h"

/* Whether a segment's offsets ascend and are at most `count`. Notes the fault if not. */
PP_GENERIC bool pp_check_segment(struct pp_fault_sink faults, uint64_t segment, uint64_t begin,
                                 uint64_t end, uint64_t count)
{
    if (__builtin_expect(begin <= end && end <= count, true))
        return true;
    if (begin > end)
        pp_note_fault(faults, PP_FAULT_OFFSET_DESCENDS, segment);
    else
        pp_note_fault(faults, PP_FAULT_OFFSET_PAST_COUNT, segment + 1);
    return false;
}

/* The same for every `stride`th segment from `first` up to `end`, as far as the first fault. */
PP_GENERIC bool pp_check_segments(struct pp_fault_sink faults, const void *offsets, uint32_t bytes,
                                  uint64_t first, uint64_t end, uint64_t stride, uint64_t count)
{
    PP_RARE_LOOP
    for (uint64_t segment = first; segment < end; segment += stride)
        if (!pp_check_segment(faults, segment, pp_index_at(offsets, bytes, segment),
                              pp_index_at(offsets, bytes, segment + 1), count))
            return false;
    return true;
}

#endif
