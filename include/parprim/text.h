/* Text: sorting strings and suffixes. See plan.h for common rules.
 *
 * Starts and indices are uint32_t, and `max_count` is at most 2^31 - 1. The text is never changed,
 * and nothing outside it is read. The planners' one flag is PARPRIM_EXTERNAL_WORKSPACE. */
#ifndef PARPRIM_TEXT_H
#define PARPRIM_TEXT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans sorts of up to `max_count` strings, whose `unit` is PARPRIM_U8 or PARPRIM_U32. */
PARPRIM_API parprim_status parprim_plan_sort_strings(parprim_context *context, parprim_plan **plan,
                                                     parprim_type unit, size_t max_count,
                                                     unsigned flags);

/* Puts the `count` starts in the ascending order of their strings; equal strings keep their order.
 * `starts_out` may equal `starts_in`. Starts and `text_count` count units.
 *
 * A string runs up to and including the first unit whose lowest byte is `terminator`, which is at
 * most 255. Whole units compare as unsigned numbers, the last one too, so a prefix is sure to come
 * first only if the terminator is 0. Every unit from `text_count` on reads as `terminator`: the
 * last string needs none, and a start out of range is an empty string. Starts may come in any
 * order, and strings may overlap. */
PARPRIM_API parprim_status parprim_sort_strings(parprim_plan *plan, void *starts_out,
                                                const void *starts_in, const void *text,
                                                unsigned terminator, size_t count,
                                                size_t text_count, void *stream);

/* Plans suffix arrays of up to `max_count` bytes. */
PARPRIM_API parprim_status parprim_plan_suffix_array(parprim_context *context, parprim_plan **plan,
                                                     size_t max_count, unsigned flags);

/* Gives the starts of the text's `count` suffixes in ascending order. Bytes compare unsigned, none
 * is special, and a prefix comes first. */
PARPRIM_API parprim_status parprim_suffix_array(parprim_plan *plan, void *starts_out,
                                                const uint8_t *text, size_t count, void *stream);

/* Plans Burrows-Wheeler transforms of up to `max_count` bytes. */
PARPRIM_API parprim_status parprim_plan_bwt(parprim_context *context, parprim_plan **plan,
                                            size_t max_count, unsigned flags);

/* out[i] is the byte before suffix i of the suffix array, and the last byte for the suffix that is
 * the whole text. `*index_out`, in memory that the device reaches, is that suffix's i, or 0 for no
 * bytes. It sorts suffixes, not rotations. `out` must be apart from `in`. */
PARPRIM_API parprim_status parprim_bwt(parprim_plan *plan, uint8_t *out, void *index_out,
                                       const uint8_t *in, size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#endif
