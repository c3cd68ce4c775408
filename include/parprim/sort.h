/* Sort: keys alone, or keys that carry values. See plan.h for common rules. */
#ifndef PARPRIM_SORT_H
#define PARPRIM_SORT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans sorts of up to `max_count` keys of any type up to 64 bits. `value_bytes` is 4 or 8, or 0
 * for keys alone. Flags: PARPRIM_DESCENDING, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_sort(parprim_context *context, parprim_plan **plan,
                                             parprim_type key, size_t value_bytes, size_t max_count,
                                             unsigned flags);

/* Sorts by key. Either output may equal its input; otherwise the inputs are unchanged. Values are
 * opaque bytes and need 4-byte alignment; a plan for keys alone ignores both value pointers.
 *
 * With values the sort is stable in both directions, and floats order by value: -0 equals +0, and
 * NaNs of either sign are equal and greatest. Keys alone refine that to a total order, with -0
 * before +0 and NaNs by their bits as unsigned integers, which descending reverses. Keys keep their
 * bits. */
PARPRIM_API parprim_status parprim_sort(parprim_plan *plan, void *keys_out, void *values_out,
                                        const void *keys_in, const void *values_in, size_t count,
                                        void *stream);

#ifdef __cplusplus
}
#endif

#endif
