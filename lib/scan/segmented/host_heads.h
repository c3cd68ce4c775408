/* Finding the heads of segments on the CPU. */
#ifndef PP_SCAN_SEGMENTED_HOST_HEADS_H
#define PP_SCAN_SEGMENTED_HOST_HEADS_H

#include "lib/scan/segmented/segmented.h"

/* Sets bit i of `bits`, which are clear, if item `first` + i is a head, for each i below `count`.
 * The bit of item 0 is unspecified. */
void pp_find_heads(uint32_t *bits, const struct pp_heads *heads, parprim_type type, size_t first,
                   size_t count);

#endif
