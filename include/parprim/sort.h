/* Sort, top-k, multisplit, merge, search, gather and scatter. See plan.h for common rules.
 *
 * Keys may have any type, and their bits are never changed. A sort with values is stable, also when
 * descending. It orders floats by value: -0 equals +0, and all NaNs are equal and greater than
 * infinity.
 *
 * A sort without values, of *keys alone*, breaks those ties: -0 comes before +0, and NaNs order by
 * their bits as unsigned integers. PARPRIM_DESCENDING gives exactly the reverse.
 *
 * Values are `value_bytes` opaque bytes each, up to 2^30, and need no alignment. With `value_bytes`
 * 0 there are none, and a call ignores its value pointers.
 *
 * With PARPRIM_INDICES, `values_out` receives each key's input position, which makes a sort an
 * argsort. Positions are uint32_t if `value_bytes` is 4 and uint64_t if it is 8, and the array must
 * be aligned for that type. The input values are then ignored, and `keys_out` may be NULL. In a
 * call on rows, positions count from the start of the row. In all others, segments included, they
 * count from the start of the array.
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

/* Plans parprim_sort() of integer keys by only their bits from `begin_bit` up to but not including
 * `end_bit`, which must be at least one bit. If the range includes a signed key's sign bit,
 * negative keys are less. This sort is stable even for keys alone. Flags: as for
 * parprim_plan_sort(). */
PARPRIM_API parprim_status parprim_plan_sort_bits(parprim_context *context, parprim_plan **plan,
                                                  parprim_type key, size_t value_bytes,
                                                  unsigned begin_bit, unsigned end_bit,
                                                  size_t max_count, unsigned flags);

/* Sorts by key. Either output may equal its input; otherwise the inputs are unchanged. */
PARPRIM_API parprim_status parprim_sort(parprim_plan *plan, void *keys_out, void *values_out,
                                        const void *keys_in, const void *values_in, size_t count,
                                        void *stream);

/* Plans parprim_sort_segments() for up to `max_count` keys in up to `max_segments` segments.
 * Flags: PARPRIM_DESCENDING, PARPRIM_INDICES, PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_sort_segments(parprim_context *context, parprim_plan **plan,
                                                      parprim_type key, size_t value_bytes,
                                                      size_t max_count, size_t max_segments,
                                                      unsigned flags);

/* Sorts each segment by itself. Segment s is the items from offsets[s] up to but not including
 * offsets[s + 1]. The `segments` + 1 offsets must not descend or exceed `count`, or it is a data
 * fault. They may be NULL if `count` is 0. Outputs that lie in no segment are untouched. Either
 * output may equal its input. */
PARPRIM_API parprim_status parprim_sort_segments(parprim_plan *plan, void *keys_out,
                                                 void *values_out, const void *keys_in,
                                                 const void *values_in, const void *offsets,
                                                 size_t count, size_t segments, void *stream);

/* Plans parprim_sort_rows() for up to `max_rows` rows of up to `max_length` keys.
 * Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
PARPRIM_API parprim_status parprim_plan_sort_rows(parprim_context *context, parprim_plan **plan,
                                                  parprim_type key, size_t value_bytes,
                                                  size_t max_length, size_t max_rows,
                                                  unsigned flags);

/* Sorts each row of `length` items by itself. In all four arrays the rows begin `pitch` items
 * apart, which is at least `length`. The padding is neither read nor written, and the last row
 * needs none. Either output may equal its input; otherwise it must not overlap it, not even within
 * the padding. */
PARPRIM_API parprim_status parprim_sort_rows(parprim_plan *plan, void *keys_out, void *values_out,
                                             const void *keys_in, const void *values_in,
                                             size_t length, size_t rows, size_t pitch,
                                             void *stream);

/* Plans parprim_top_k() for a `k` of up to `max_k`, and up to `max_rows` rows of up to `max_length`
 * keys.
 * Flags: PARPRIM_DESCENDING, PARPRIM_INDICES, PARPRIM_UNSORTED, PARPRIM_KTH_ONLY. */
PARPRIM_API parprim_status parprim_plan_top_k(parprim_context *context, parprim_plan **plan,
                                              parprim_type key, size_t value_bytes, size_t max_k,
                                              size_t max_length, size_t max_rows, unsigned flags);

/* Gives the `k` least items of each row, or with PARPRIM_DESCENDING the greatest, in order. Among
 * equal keys, the lowest position wins. `k` is at most `length`. Input rows begin `pitch` items
 * apart, and output rows `k` items apart. For a plain array, `rows` is 1 and `pitch` equals
 * `length`.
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

/* Plans parprim_top_k_segments() for a `k` of up to `max_k`, and up to `max_count` keys in up to
 * `max_segments` segments.
 * Flags: those of parprim_plan_top_k(), and PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_top_k_segments(parprim_context *context,
                                                       parprim_plan **plan, parprim_type key,
                                                       size_t value_bytes, size_t max_k,
                                                       size_t max_count, size_t max_segments,
                                                       unsigned flags);

/* As parprim_top_k(), for segments, which `offsets` gives as in parprim_sort_segments(). Each
 * segment has `k` places in the outputs, or one with PARPRIM_KTH_ONLY. `k` may be greater than a
 * segment's length, or even than `count`. `counts_out` may be NULL; it receives the number of items
 * that each segment gave, in the offsets' type. */
PARPRIM_API parprim_status parprim_top_k_segments(parprim_plan *plan, void *keys_out,
                                                  void *values_out, void *counts_out,
                                                  const void *keys_in, const void *values_in,
                                                  const void *offsets, size_t k, size_t count,
                                                  size_t segments, void *stream);

/* Plans parprim_multisplit(), a stable partition of up to `max_count` items into up to
 * `max_buckets` buckets, from 1 to 2^32. A `max_count` of 2^32 or more needs PARPRIM_INDEX_64.
 * Flags: PARPRIM_INDICES, PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_multisplit(parprim_context *context, parprim_plan **plan,
                                                   parprim_type key, size_t value_bytes,
                                                   size_t max_count, size_t max_buckets,
                                                   unsigned flags);

/* Puts item i in bucket bucket_of[i]. The buckets are written one after another, and each keeps its
 * items' order. A number that is not below `buckets` is a data fault. Unless `offsets_out` is NULL,
 * it gets `buckets` + 1 offsets, also for count 0: where each bucket begins, and where the last
 * ends. `keys_out` and `values_out` may each equal their input. */
PARPRIM_API parprim_status parprim_multisplit(parprim_plan *plan, void *keys_out, void *values_out,
                                              void *offsets_out, const void *keys_in,
                                              const void *values_in, const uint32_t *bucket_of,
                                              size_t count, size_t buckets, void *stream);

/* Plans parprim_multisplit_bits(). A key's bucket is the unsigned number in its bits from
 * `begin_bit` up to but not including `end_bit`: 1 to 32 bits. `max_count` is as in
 * parprim_plan_multisplit().
 * Flags: PARPRIM_INDICES, PARPRIM_INDEX_64. */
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

/* Plans parprim_merge() for up to `max_count` keys in both inputs together. Flags:
 * PARPRIM_DESCENDING, PARPRIM_INDICES. */
PARPRIM_API parprim_status parprim_plan_merge(parprim_context *context, parprim_plan **plan,
                                              parprim_type key, size_t value_bytes,
                                              size_t max_count, unsigned flags);

/* Merges two sorted arrays. The result is that of a sort of a followed by b, so among equal keys
 * those of a come first, and with PARPRIM_INDICES b's positions start at `count_a`. An input that
 * is not in the plan's order is a data fault. For float keys alone, that order has -0 before +0, as
 * a sort of keys alone leaves them. */
PARPRIM_API parprim_status parprim_merge(parprim_plan *plan, void *keys_out, void *values_out,
                                         const void *keys_a, const void *values_a,
                                         const void *keys_b, const void *values_b, size_t count_a,
                                         size_t count_b, void *stream);

/* Plans parprim_search(), a binary search for each of up to `max_count` queries. The sorted array
 * may be longer. Flags: PARPRIM_UPPER_BOUND, PARPRIM_INDEX_64, and PARPRIM_DESCENDING for an array
 * in that order. */
PARPRIM_API parprim_status parprim_plan_search(parprim_context *context, parprim_plan **plan,
                                               parprim_type key, size_t max_count, unsigned flags);

/* Gives each of `count` queries its lower bound: how many keys of `sorted` come before it. With
 * PARPRIM_UPPER_BOUND, keys equal to it count too. Floats compare by value. A search reads only a
 * few keys of `sorted`, so it does not detect disorder there: each answer is then some number from
 * 0 to `sorted_count`. */
PARPRIM_API parprim_status parprim_search(parprim_plan *plan, void *indices_out,
                                          const void *queries, const void *sorted, size_t count,
                                          size_t sorted_count, void *stream);

/* Plans parprim_gather() for up to `max_count` indices. Each item has `item_bytes` bytes, from 1 to
 * 2^30, and needs no alignment. Flags: PARPRIM_INDEX_64. */
PARPRIM_API parprim_status parprim_plan_gather(parprim_context *context, parprim_plan **plan,
                                               size_t item_bytes, size_t max_count, unsigned flags);

/* out[i] = in[indices[i]] for each i below `count`. `in` has `in_count` items. Where an index is
 * not below that, out[i] is left untouched. */
PARPRIM_API parprim_status parprim_gather(parprim_plan *plan, void *out, const void *in,
                                          const void *indices, size_t count, size_t in_count,
                                          void *stream);

/* Plans parprim_scatter(), with the arguments of parprim_plan_gather(). With the further flag
 * PARPRIM_DISTINCT_INDICES the caller promises that no index in range repeats, which makes wide or
 * misaligned items faster. A repeat is then not detected, and its item may mix the bytes of its
 * sources. */
PARPRIM_API parprim_status parprim_plan_scatter(parprim_context *context, parprim_plan **plan,
                                                size_t item_bytes, size_t max_count,
                                                unsigned flags);

/* out[indices[i]] = in[i] for each i below `count`. `out` has `out_count` items, and an index that
 * is not below that is skipped. If an index repeats, one of its items wins whole; which one is
 * unspecified. */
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
