/* Checks of what arrays hold, for the CPU's primitives that cannot make them in passing. */
#ifndef PP_HOST_CONTENTS_H
#define PP_HOST_CONTENTS_H

#include "lib/host/host.h"

/* The first index from `first` up to `end` whose key comes before its predecessor, or else `end`.
 * Index 0 has none. */
size_t pp_find_descent(const parprim_plan *plan, struct pp_key_form form,
                       const struct pp_key_order *order, const void *keys, size_t first,
                       size_t end);

/* Whether the offsets ascend and are at most `count`. Uses the plan's threads, and notes any fault.
 */
bool pp_host_check_offsets(const parprim_plan *plan, const void *offsets, size_t offset_bytes,
                           size_t segments, size_t count);

#endif
