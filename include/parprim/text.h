/* Text: sorting strings and suffixes. See plan.h for common rules.
 *
 * Starts and indices are uint32_t, and `max_count` is at most 2^31 - 1. The text is never changed,
 * and nothing outside it is read. All planners take PARPRIM_EXTERNAL_WORKSPACE. */
#ifndef PARPRIM_TEXT_H
#define PARPRIM_TEXT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans sorts of up to `max_count` strings, whose characters, or *units*, have the type `unit`:
 * PARPRIM_U8 or PARPRIM_U32.
 *
 * Flags: PARPRIM_TERMINATOR_BY_VALUE. */
PARPRIM_API parprim_status parprim_plan_sort_strings(parprim_context *context, parprim_plan **plan,
                                                     parprim_type unit, size_t max_count,
                                                     unsigned flags);

/* Sorts `count` strings that lie in `text`. Each is given by its *start*, the index of its first
 * unit. The starts are written in the ascending order of their strings, and equal strings keep
 * their order. `starts_out` may equal `starts_in`. `text_count` is the length of `text`, in units.
 *
 * A string runs up to and including the first unit whose lowest byte is `terminator`, which is at
 * most 255. The text is taken to go on with terminators past its end. So the last string needs
 * none, and a start out of range is an empty string. Starts may come in any order, and strings may
 * overlap.
 *
 * Units compare as unsigned numbers, but the terminator ranks below every other byte, so a prefix
 * comes first, as with `LC_ALL=C sort`. With the terminator '\n', "fig\n" precedes "fig\t7\n". A
 * U32 compares as four bytes, highest first. In a string's last U32, the terminator ranks lowest,
 * and so do any copies of it directly above it, which are padding. Elsewhere that byte compares by
 * its value.
 *
 * With PARPRIM_TERMINATOR_BY_VALUE the last unit compares as a number like the rest, which puts
 * "fig\t7\n" first. The two orders are the same for the terminator 0. */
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

/* out[i] is the byte before suffix i of the suffix array, or the text's last byte where that suffix
 * is the whole text. `*index_out`, a uint32_t, gets the i of that suffix, or 0 for count 0. It
 * sorts suffixes, not rotations, so undo it with parprim_inverse_bwt() and not the textbook's
 * inverse. `out` must not overlap `in`. */
PARPRIM_API parprim_status parprim_bwt(parprim_plan *plan, uint8_t *out, void *index_out,
                                       const uint8_t *in, size_t count, void *stream);

/* Plans inverse Burrows-Wheeler transforms of up to `max_count` bytes. */
PARPRIM_API parprim_status parprim_plan_inverse_bwt(parprim_context *context, parprim_plan **plan,
                                                    size_t max_count, unsigned flags);

/* Restores the text for which parprim_bwt() wrote the bytes `in` and the index `*index`. `index` is
 * in device-accessible memory, and may be NULL if `count` is 0. An index that is not below `count`,
 * or bytes and an index that are the transform of no text, are a data fault. `out` must not overlap
 * `in`. */
PARPRIM_API parprim_status parprim_inverse_bwt(parprim_plan *plan, uint8_t *out, const uint8_t *in,
                                               const uint32_t *index, size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#endif
