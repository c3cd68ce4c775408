/* Select, partition, unique and expand. See plan.h for common rules. The first three keep some
 * items of an array, in their order, and this introduction is about them. Expand repeats items
 * instead, as run-length decoding and NumPy's `repeat` do.
 *
 * Each call writes the number of items kept to `count_out`, which can be the count source of a
 * later call, but not of the call that writes it.
 *
 * No call works in place. An output must not overlap any other array. It needs room only for what
 * is written. As that is not known beforehand, only its first item is checked for overlap.
 *
 * Flags:
 * - PARPRIM_INDICES: `out` gets the items' input positions as uint32_t, or as uint64_t with
 *   PARPRIM_INDEX_64, which a `max_count` above 2^32 needs.
 * - PARPRIM_KEEP_REJECTED: a stable partition. The other items follow the kept ones, also in their
 *   order, so `out` is as long as the input. `count_out` still counts only the kept ones.
 * - PARPRIM_BACKWARD: the kept items are written in reverse order, followed by any rejected ones,
 *   also in reverse. Positions still count from the first item. */
#ifndef PARPRIM_SELECT_H
#define PARPRIM_SELECT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum parprim_compare {
    PARPRIM_EQ = 0,
    PARPRIM_NE = 1,
    PARPRIM_LT = 2,
    PARPRIM_LE = 3,
    PARPRIM_GT = 4,
    PARPRIM_GE = 5
} parprim_compare;

/* Plans selections from up to `max_count` items. Each has `item_bytes` bytes, from 1 to 2^30, and
 * needs no alignment. With PARPRIM_INDICES, `item_bytes` is ignored.
 * Flags: those above, PARPRIM_BOOL_32, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_select(parprim_context *context, parprim_plan **plan,
                                               size_t item_bytes, size_t max_count, unsigned flags);

/* Keeps in[i] where keep[i] is not 0. `keep` holds uint8_t, or uint32_t with PARPRIM_BOOL_32.
 * With PARPRIM_INDICES, `in` is ignored. */
PARPRIM_API parprim_status parprim_select(parprim_plan *plan, void *out, uint64_t *count_out,
                                          const void *in, const void *keep, size_t count,
                                          void *stream);

/* Plans selections by comparison from up to `max_count` items of any type.
 * Flags: those above, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_select_if(parprim_context *context, parprim_plan **plan,
                                                  parprim_type type, parprim_compare compare,
                                                  size_t max_count, unsigned flags);

/* Keeps in[i] where `in[i] compare value` holds. Floats compare as in C: -0 equals +0, and with a
 * NaN on either side only PARPRIM_NE holds. `host_value` points to one item in host memory, and is
 * never NULL. It is read before the call returns, so a graph keeps that value. */
PARPRIM_API parprim_status parprim_select_if(parprim_plan *plan, void *out, uint64_t *count_out,
                                             const void *in, const void *host_value, size_t count,
                                             void *stream);

/* Plans the removal of repeats from up to `max_count` items of any type.
 * Flags: PARPRIM_INDICES, PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_unique(parprim_context *context, parprim_plan **plan,
                                               parprim_type type, size_t max_count, unsigned flags);

/* Keeps the first item, with its bits, of each run of equal neighbours. For floats, -0 equals +0,
 * and all NaNs are equal.
 *
 * Unless `run_lengths_out` is NULL, it gets the length of each run, which makes this run-length
 * encoding. The lengths are uint32_t, or uint64_t with PARPRIM_INDEX_64, which a `count` of 2^32 or
 * more then needs. parprim_expand() decodes them. */
PARPRIM_API parprim_status parprim_unique(parprim_plan *plan, void *out, void *run_lengths_out,
                                          uint64_t *count_out, const void *in, size_t count,
                                          void *stream);

/* Plans expansions of up to `max_count` items into any number of outputs. Counts, first ranks,
 * owners and ranks are uint32_t, or uint64_t with PARPRIM_INDEX_64. Use that flag for a `max_count`
 * above 2^32, or to expand the uint64_t counts of a histogram or of parprim_table_count_matches().
 * The number of outputs may exceed 2^32 without it. Flags: PARPRIM_INDEX_64,
 * PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_expand(parprim_context *context, parprim_plan **plan,
                                               size_t max_count, unsigned flags);

/* Gives item i counts[i] outputs, in order of i. For each output it writes its *owner*, which is i,
 * and its *rank*, which numbers the outputs of that owner. Ranks start from first_ranks[i], or from
 * 0 if that array is NULL, and wrap on overflow. So the counts 2 0 3 give the owners 0 0 2 2 2 and
 * the ranks 0 1 0 1 2, or with the first ranks 10 20 30 the ranks 10 11 30 31 32.
 *
 * - To decode runs, expand their lengths, and gather their values by the owners.
 * - For the edges of a graph's frontier, expand its vertices' degrees, with their CSR offsets as
 *   the first ranks. The ranks are then the positions of the edges.
 *
 * It writes the first `out_capacity` outputs and leaves the rest of the arrays untouched. Their
 * full number, which may be greater, goes to *count_out. If that is a later call's count source,
 * pass `out_capacity` as that call's `count`, so that it reads only what was written. Any output
 * may be NULL. The first `out_capacity` items of an output must not overlap another array. A count
 * source of this plan limits the items of `counts`, not the outputs. Counts that add up to 2^48 or
 * more are a data fault. */
PARPRIM_API parprim_status parprim_expand(parprim_plan *plan, void *owners_out, void *ranks_out,
                                          uint64_t *count_out, const void *counts,
                                          const void *first_ranks, size_t count,
                                          size_t out_capacity, void *stream);

/* Plans parprim_expand_offsets(), with the limit and flags of parprim_plan_expand(). */
PARPRIM_API parprim_status parprim_plan_expand_offsets(parprim_context *context,
                                                       parprim_plan **plan, size_t max_count,
                                                       unsigned flags);

/* As parprim_expand(), but item i has offsets[i + 1] - offsets[i] outputs, and ranks start from 0.
 * Given the row offsets of a CSR matrix, the owners are thus the row of each entry. `offsets` has
 * `count` + 1 entries of the owners' type. They may start above 0, as for a range of rows; the
 * outputs still start at index 0. Offsets that descend are a data fault. It takes a count
 * source. */
PARPRIM_API parprim_status parprim_expand_offsets(parprim_plan *plan, void *owners_out,
                                                  void *ranks_out, uint64_t *count_out,
                                                  const void *offsets, size_t count,
                                                  size_t out_capacity, void *stream);

#ifdef __cplusplus
}
#endif

#ifdef PARPRIM_CHECKS_WIDTHS
#define parprim_plan_select(context, plan, bytes, ...)                                             \
    parprim_plan_select(context, plan, parprim_width_in_bytes(bytes), __VA_ARGS__)
#endif

#endif
