/* The sort family. See plan.h for common rules.
 *
 * Order. Keys may have any type, and keep their bits. With values, keys that compare equal keep
 * their input order in both directions, and floats order by value: -0 equals +0, and NaNs of either
 * sign are equal and greatest. Keys alone refine that to a total order, with -0 before +0 and NaNs
 * by their bits as unsigned integers, which PARPRIM_DESCENDING reverses.
 *
 * Values are `value_bytes` opaque bytes each, up to 2^30, and need no alignment. With 0, a call
 * ignores its value pointers.
 *
 * With PARPRIM_INDICES, `values_out` receives each key's input position, as a uint32_t or uint64_t
 * according to `value_bytes`, and aligned as one. The input values are then ignored, and `keys_out`
 * may be NULL. Positions count from the start of the row where there are rows, otherwise of the
 * array.
 *
 * Offsets, and indices other than those positions, are uint32_t, or uint64_t with PARPRIM_INDEX_64.
 *
 * Every planner also takes PARPRIM_EXTERNAL_WORKSPACE. */
#ifndef PARPRIM_SORT_H
#define PARPRIM_SORT_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans parprim_sort() for up to `max_count` keys. Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
PARPRIM_API parprim_status parprim_plan_sort(parprim_context *context, parprim_plan **plan,
                                             parprim_type key, size_t value_bytes, size_t max_count,
                                             unsigned flags);

/* The same, comparing only the bits from `begin_bit` up to but not including `end_bit` of integer
 * keys; at least one. A signed key's highest bit keeps its meaning. Stable even for keys alone. */
PARPRIM_API parprim_status parprim_plan_sort_bits(parprim_context *context, parprim_plan **plan,
                                                  parprim_type key, size_t value_bytes,
                                                  unsigned begin_bit, unsigned end_bit,
                                                  size_t max_count, unsigned flags);

/* Sorts by key. Either output may equal its input; otherwise the inputs are unchanged. */
PARPRIM_API parprim_status parprim_sort(parprim_plan *plan, void *keys_out, void *values_out,
                                        const void *keys_in, const void *values_in, size_t count,
                                        void *stream);

/* Flags: PARPRIM_DESCENDING, PARPRIM_INDICES, PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_sort_segments(parprim_context *context, parprim_plan **plan,
                                                      parprim_type key, size_t value_bytes,
                                                      size_t max_count, size_t max_segments,
                                                      unsigned flags);

/* Sorts each segment by itself. Segment s is the items from offsets[s] up to offsets[s + 1], so
 * there are `segments` + 1 offsets, which never descend and are at most `count`; any others are a
 * data fault. They may be NULL if `count` is 0. Output before the first offset and from the last
 * one on is left untouched. Either output may equal its input. */
PARPRIM_API parprim_status parprim_sort_segments(parprim_plan *plan, void *keys_out,
                                                 void *values_out, const void *keys_in,
                                                 const void *values_in, const void *offsets,
                                                 size_t count, size_t segments, void *stream);

/* Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
PARPRIM_API parprim_status parprim_plan_sort_rows(parprim_context *context, parprim_plan **plan,
                                                  parprim_type key, size_t value_bytes,
                                                  size_t max_length, size_t max_rows,
                                                  unsigned flags);

/* Sorts each row of `length` items by itself. In all four arrays the rows begin `pitch` items
 * apart, which is at least `length`. The padding is neither read nor written, and the last row
 * needs none. Either output may equal its input; otherwise it must not lie between its rows. */
PARPRIM_API parprim_status parprim_sort_rows(parprim_plan *plan, void *keys_out, void *values_out,
                                             const void *keys_in, const void *values_in,
                                             size_t length, size_t rows, size_t pitch,
                                             void *stream);

/* Flags: PARPRIM_DESCENDING, PARPRIM_INDICES, PARPRIM_UNSORTED, PARPRIM_KTH_ONLY. */
PARPRIM_API parprim_status parprim_plan_top_k(parprim_context *context, parprim_plan **plan,
                                              parprim_type key, size_t value_bytes, size_t max_k,
                                              size_t max_length, size_t max_rows, unsigned flags);

/* Gives the first `k` items of each row's sort: the least, or with PARPRIM_DESCENDING the greatest,
 * in order, with ties going to the lowest position. `k` is at most `length`. Input rows begin
 * `pitch` items apart, and output rows `k`. One array is one row, whose pitch is its length.
 *
 * PARPRIM_UNSORTED gives the same items in the order of the input, which is faster.
 * PARPRIM_KTH_ONLY gives only the last of them, so each output has one item for each row: with k =
 * (length + 1) / 2, its median.
 *
 * A count source shortens every row. A row with fewer than `k` items gives those that it has, or
 * with PARPRIM_KTH_ONLY none, and the rest of its output is left untouched. */
PARPRIM_API parprim_status parprim_top_k(parprim_plan *plan, void *keys_out, void *values_out,
                                         const void *keys_in, const void *values_in, size_t k,
                                         size_t length, size_t rows, size_t pitch, void *stream);

/* Flags: those of parprim_plan_top_k(), and PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_top_k_segments(parprim_context *context,
                                                       parprim_plan **plan, parprim_type key,
                                                       size_t value_bytes, size_t max_k,
                                                       size_t max_count, size_t max_segments,
                                                       unsigned flags);

/* As parprim_top_k(), for the segments that `offsets` gives to parprim_sort_segments(). Each has
 * `k` places in the outputs, or one with PARPRIM_KTH_ONLY. `k` may exceed a segment's length, and
 * `count` too. `counts_out` may be NULL; it receives the number of items that each segment gave, in
 * the offsets' type. */
PARPRIM_API parprim_status parprim_top_k_segments(parprim_plan *plan, void *keys_out,
                                                  void *values_out, void *counts_out,
                                                  const void *keys_in, const void *values_in,
                                                  const void *offsets, size_t k, size_t count,
                                                  size_t segments, void *stream);

/* `max_buckets` is from 1 to 2^32. Flags: PARPRIM_INDICES, PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_multisplit(parprim_context *context, parprim_plan **plan,
                                                   parprim_type key, size_t value_bytes,
                                                   size_t max_count, size_t max_buckets,
                                                   unsigned flags);

/* Groups the items by `bucket_of`, which has a number below `buckets` for each, and keeps their
 * order within a bucket. Any other number is a data fault. `offsets_out` may be NULL; it receives
 * where each bucket begins and where the last ends, `buckets` + 1 offsets, even for no items.
 * `keys_out` and `values_out` may each equal their input. */
PARPRIM_API parprim_status parprim_multisplit(parprim_plan *plan, void *keys_out, void *values_out,
                                              void *offsets_out, const void *keys_in,
                                              const void *values_in, const uint32_t *bucket_of,
                                              size_t count, size_t buckets, void *stream);

/* A key's bucket is the unsigned number in its bits from `begin_bit` up to but not including
 * `end_bit`: 1 to 32 bits. Flags: PARPRIM_INDICES, PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_multisplit_bits(parprim_context *context,
                                                        parprim_plan **plan, parprim_type key,
                                                        size_t value_bytes, unsigned begin_bit,
                                                        unsigned end_bit, size_t max_count,
                                                        unsigned flags);

/* As parprim_multisplit(), into 2^(end_bit - begin_bit) buckets. */
PARPRIM_API parprim_status parprim_multisplit_bits(parprim_plan *plan, void *keys_out,
                                                   void *values_out, void *offsets_out,
                                                   const void *keys_in, const void *values_in,
                                                   size_t count, void *stream);

/* `max_count` limits both inputs together. Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
PARPRIM_API parprim_status parprim_plan_merge(parprim_context *context, parprim_plan **plan,
                                              parprim_type key, size_t value_bytes,
                                              size_t max_count, unsigned flags);

/* Merges two arrays that are in the plan's order, giving what a sort of a followed by b would;
 * positions number b after a. An input out of order is a data fault. Floats without values must be
 * in the total order above, as a sort of keys alone leaves them. */
PARPRIM_API parprim_status parprim_merge(parprim_plan *plan, void *keys_out, void *values_out,
                                         const void *keys_a, const void *values_a,
                                         const void *keys_b, const void *values_b, size_t count_a,
                                         size_t count_b, void *stream);

/* `max_count` limits the queries. Flags: PARPRIM_UPPER_BOUND, PARPRIM_INDEX_64, and
 * PARPRIM_DESCENDING for an array in that order. */
PARPRIM_API parprim_status parprim_plan_search(parprim_context *context, parprim_plan **plan,
                                               parprim_type key, size_t max_count, unsigned flags);

/* Gives each of `count` queries its lower bound: how many keys of `sorted` come before it. With
 * PARPRIM_UPPER_BOUND, keys equal to it count too. Floats compare by value. A search reads only a
 * few keys of `sorted`, so it does not detect disorder there: each answer is then some number from
 * 0 to `sorted_count`. */
PARPRIM_API parprim_status parprim_search(parprim_plan *plan, void *indices_out,
                                          const void *queries, const void *sorted, size_t count,
                                          size_t sorted_count, void *stream);

/* Items are like values, and at least 1 byte. `max_count` limits the indices. Flags:
 * PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_gather(parprim_context *context, parprim_plan **plan,
                                               size_t item_bytes, size_t max_count, unsigned flags);

/* out[i] = in[indices[i]] for each i below `count`. An index from `in_count` on is skipped. */
PARPRIM_API parprim_status parprim_gather(parprim_plan *plan, void *out, const void *in,
                                          const void *indices, size_t count, size_t in_count,
                                          void *stream);

/* As parprim_plan_gather(). With the further flag PARPRIM_DISTINCT_INDICES the caller vouches that
 * no index in range repeats, which makes wide or misaligned items faster. A repeat is then not
 * detected, and its item may mix the bytes of its sources. */
PARPRIM_API parprim_status parprim_plan_scatter(parprim_context *context, parprim_plan **plan,
                                                size_t item_bytes, size_t max_count,
                                                unsigned flags);

/* out[indices[i]] = in[i] for each i below `count`. An index from `out_count` on is skipped. Where
 * an index repeats, that item is a whole copy of any one of its sources. */
PARPRIM_API parprim_status parprim_scatter(parprim_plan *plan, void *out, const void *in,
                                           const void *indices, size_t count, size_t out_count,
                                           void *stream);

#ifdef __cplusplus
}
#endif

#ifdef PARPRIM_CHECKS_WIDTHS
#define parprim_plan_sort(context, plan, key, bytes, ...)                                          \
    parprim_plan_sort(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_sort_bits(context, plan, key, bytes, ...)                                     \
    parprim_plan_sort_bits(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_sort_segments(context, plan, key, bytes, ...)                                 \
    parprim_plan_sort_segments(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_sort_rows(context, plan, key, bytes, ...)                                     \
    parprim_plan_sort_rows(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_top_k(context, plan, key, bytes, ...)                                         \
    parprim_plan_top_k(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_top_k_segments(context, plan, key, bytes, ...)                                \
    parprim_plan_top_k_segments(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_multisplit(context, plan, key, bytes, ...)                                    \
    parprim_plan_multisplit(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_multisplit_bits(context, plan, key, bytes, ...)                               \
    parprim_plan_multisplit_bits(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_merge(context, plan, key, bytes, ...)                                         \
    parprim_plan_merge(context, plan, key, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_gather(context, plan, bytes, ...)                                             \
    parprim_plan_gather(context, plan, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_scatter(context, plan, bytes, ...)                                            \
    parprim_plan_scatter(context, plan, parprim_width_in_bytes(bytes), __VA_ARGS__)
#endif

#endif
