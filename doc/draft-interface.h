/* Declarations drafted for the primitives that parprim does not have yet, so that each arrives in
 * the shape of the others. This file is not installed and promises nothing. A declaration moves to
 * include/parprim/ when it works.
 *
 * Conventions beyond include/parprim/plan.h:
 * - Arguments run: handle, outputs, inputs, lengths, stream. Planners run: context, &plan, types,
 *   operator, limits, flags.
 * - An output that can outgrow its input comes with `out_capacity`; `count_out` is a uint64_t on
 *   the device and receives the full count. */
#ifndef PARPRIM_DRAFT_INTERFACE_H
#define PARPRIM_DRAFT_INTERFACE_H

#include <parprim.h>

/* clang-format off */
enum {
    PARPRIM_INDEX_64 = 0x20,      /* offsets and indices are 64 bits, not 32 */
    PARPRIM_FLAGS_32 = 0x40,      /* head and keep flags are 4 bytes, not 1 */
    PARPRIM_INDICES = 0x80,       /* sort, top-k, select: values_out receives input positions */
    PARPRIM_UPPER_BOUND = 0x100,  /* search */
    PARPRIM_KEEP_REJECTED = 0x200, /* select: a stable partition */
    PARPRIM_TABLE_SET = 0x400, PARPRIM_TABLE_MULTI = 0x800, PARPRIM_TABLE_LEAN = 0x1000
};
typedef enum parprim_segments { PARPRIM_BY_OFFSETS, PARPRIM_BY_FLAGS } parprim_segments;
typedef enum parprim_compare { PARPRIM_EQ, PARPRIM_NE, PARPRIM_LT, PARPRIM_LE, PARPRIM_GT, PARPRIM_GE } parprim_compare;

/* Setters */
parprim_status parprim_plan_set_key_bits(parprim_plan *, unsigned begin, unsigned end);
parprim_status parprim_plan_set_initial(parprim_plan *, const void *device_value); /* carry-in */
parprim_status parprim_plan_set_total_out(parprim_plan *, void *device_value);
parprim_status parprim_table_set_seed(parprim_table *, uint64_t seed);

/* Scan family */
parprim_status parprim_plan_scan_widening(parprim_context *, parprim_plan **, parprim_type out, parprim_type in, parprim_op, size_t max_count, unsigned flags); /* runs with parprim_scan */
parprim_status parprim_plan_scan_segments(parprim_context *, parprim_plan **, parprim_type, parprim_op, size_t max_count, size_t max_segments, unsigned flags);
parprim_status parprim_scan_segments(parprim_plan *, void *out, const void *in, const void *offsets, size_t count, size_t segments, void *stream);
parprim_status parprim_plan_scan_flagged(parprim_context *, parprim_plan **, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_scan_flagged(parprim_plan *, void *out, const void *in, const void *heads, size_t count, void *stream);
parprim_status parprim_plan_scan_by_key(parprim_context *, parprim_plan **, parprim_type key, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_scan_by_key(parprim_plan *, void *out, const void *keys, const void *in, size_t count, void *stream);
parprim_status parprim_plan_scan_rows(parprim_context *, parprim_plan **, parprim_type, parprim_op, size_t max_length, size_t max_rows, unsigned flags);
parprim_status parprim_scan_rows(parprim_plan *, void *out, const void *in, size_t length, size_t rows, size_t pitch, void *stream);
parprim_status parprim_plan_reduce(parprim_context *, parprim_plan **, parprim_type out, parprim_type in, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_reduce(parprim_plan *, void *out, const void *in, size_t count, void *stream);
parprim_status parprim_plan_arg_reduce(parprim_context *, parprim_plan **, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_arg_reduce(parprim_plan *, void *value_out, void *index_out, const void *in, size_t count, void *stream);
parprim_status parprim_plan_reduce_segments(parprim_context *, parprim_plan **, parprim_type out, parprim_type in, parprim_op, size_t max_count, size_t max_segments, unsigned flags);
parprim_status parprim_reduce_segments(parprim_plan *, void *out, const void *in, const void *offsets, size_t count, size_t segments, void *stream);
parprim_status parprim_plan_reduce_by_key(parprim_context *, parprim_plan **, parprim_type key, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_reduce_by_key(parprim_plan *, void *keys_out, void *out, uint64_t *count_out, const void *keys, const void *in, size_t count, void *stream);
parprim_status parprim_plan_select(parprim_context *, parprim_plan **, size_t item_bytes, size_t max_count, unsigned flags);
parprim_status parprim_select(parprim_plan *, void *out, uint64_t *count_out, const void *in, const void *keep, size_t count, void *stream);
parprim_status parprim_plan_select_if(parprim_context *, parprim_plan **, parprim_type, parprim_compare, size_t max_count, unsigned flags);
parprim_status parprim_select_if(parprim_plan *, void *out, uint64_t *count_out, const void *in, const void *host_value, size_t count, void *stream);
parprim_status parprim_plan_unique(parprim_context *, parprim_plan **, parprim_type, size_t max_count, unsigned flags);
parprim_status parprim_unique(parprim_plan *, void *out, void *run_lengths_out, uint64_t *count_out, const void *in, size_t count, void *stream);
parprim_status parprim_plan_difference(parprim_context *, parprim_plan **, parprim_type, size_t max_count, unsigned flags);
parprim_status parprim_difference(parprim_plan *, void *out, const void *in, size_t count, void *stream);
parprim_status parprim_plan_histogram(parprim_context *, parprim_plan **, parprim_type, size_t max_count, size_t max_bins, unsigned flags);
parprim_status parprim_histogram(parprim_plan *, uint64_t *counts_out, const void *in, const void *edges, size_t count, size_t bins, void *stream);
parprim_status parprim_histogram_even(parprim_plan *, uint64_t *counts_out, const void *in, const void *host_low, const void *host_high, size_t count, size_t bins, void *stream);
parprim_status parprim_plan_sequence(parprim_context *, parprim_plan **, parprim_type, size_t max_count, unsigned flags);
parprim_status parprim_sequence(parprim_plan *, void *out, const void *host_first, const void *host_step, size_t count, void *stream); /* no step: fill */
parprim_status parprim_plan_convert(parprim_context *, parprim_plan **, parprim_type out, parprim_type in, size_t max_count, unsigned flags); /* BACKWARD: reverse */
parprim_status parprim_convert(parprim_plan *, void *out, const void *in, size_t count, void *stream);
parprim_status parprim_plan_apply(parprim_context *, parprim_plan **, parprim_type, parprim_op, size_t max_count, unsigned flags);
parprim_status parprim_apply(parprim_plan *, void *out, const void *in, const void *host_value, size_t count, void *stream);

/* Sort family */
parprim_status parprim_plan_sort_segments(parprim_context *, parprim_plan **, parprim_type key, size_t value_bytes, size_t max_count, size_t max_segments, unsigned flags);
parprim_status parprim_sort_segments(parprim_plan *, void *keys_out, void *values_out, const void *keys_in, const void *values_in, const void *offsets, size_t count, size_t segments, void *stream);
parprim_status parprim_plan_sort_rows(parprim_context *, parprim_plan **, parprim_type key, size_t value_bytes, size_t max_length, size_t max_rows, unsigned flags);
parprim_status parprim_sort_rows(parprim_plan *, void *keys_out, void *values_out, const void *keys_in, const void *values_in, size_t length, size_t rows, size_t pitch, void *stream);
parprim_status parprim_plan_top_k(parprim_context *, parprim_plan **, parprim_type key, size_t value_bytes, size_t max_k, size_t max_length, size_t max_rows, unsigned flags);
parprim_status parprim_top_k(parprim_plan *, void *keys_out, void *values_out, const void *keys_in, const void *values_in, size_t k, size_t length, size_t rows, size_t pitch, void *stream);
parprim_status parprim_plan_gather(parprim_context *, parprim_plan **, size_t item_bytes, size_t max_count, unsigned flags);
parprim_status parprim_gather(parprim_plan *, void *out, const void *in, const void *indices, size_t count, size_t in_count, void *stream);
parprim_status parprim_plan_scatter(parprim_context *, parprim_plan **, size_t item_bytes, size_t max_count, unsigned flags);
parprim_status parprim_scatter(parprim_plan *, void *out, const void *in, const void *indices, size_t count, size_t out_count, void *stream);
parprim_status parprim_plan_multisplit(parprim_context *, parprim_plan **, parprim_type key, size_t value_bytes, size_t max_count, size_t max_buckets, unsigned flags);
parprim_status parprim_multisplit(parprim_plan *, void *keys_out, void *values_out, void *offsets_out, const void *keys_in, const void *values_in, const uint32_t *bucket_of, size_t count, size_t buckets, void *stream);
parprim_status parprim_plan_merge(parprim_context *, parprim_plan **, parprim_type key, size_t value_bytes, size_t max_count, unsigned flags);
parprim_status parprim_merge(parprim_plan *, void *keys_out, void *values_out, const void *keys_a, const void *values_a, const void *keys_b, const void *values_b, size_t count_a, size_t count_b, void *stream);
parprim_status parprim_plan_search(parprim_context *, parprim_plan **, parprim_type key, size_t max_count, unsigned flags);
parprim_status parprim_search(parprim_plan *, void *indices_out, const void *sorted, const void *queries, size_t count, size_t sorted_count, void *stream);

/* Hash family */
parprim_status parprim_table_insert_absent(parprim_table *, uint8_t *new_out, const void *keys, const void *values, size_t count, void *stream);
parprim_status parprim_table_number(parprim_table *, void *ids_out, const void *keys, size_t count, void *stream); /* dense ids */
parprim_status parprim_table_keys_of(parprim_table *, void *keys_out, const void *ids, size_t count, void *stream);
parprim_status parprim_table_tally(parprim_table *, const void *keys, size_t count, void *stream);
parprim_status parprim_table_count_matches(parprim_table *, uint64_t *counts_out, uint64_t *count_out, const void *keys, size_t count, void *stream);
parprim_status parprim_table_matches(parprim_table *, void *query_indices_out, void *values_out, uint64_t *count_out, const void *keys, size_t count, size_t out_capacity, void *stream);
parprim_status parprim_table_reserve(parprim_table *, size_t capacity, void *stream);
parprim_status parprim_table_bytes(const parprim_table *, size_t *bytes);

/* Text, sparse and other primitives of CUDPP; each has a parprim_plan_X() in the same manner */
parprim_status parprim_sort_strings(parprim_plan *, void *starts_out, const void *starts_in, const uint8_t *text, size_t count, size_t text_bytes, void *stream);
parprim_status parprim_suffix_array(parprim_plan *, void *starts_out, const uint8_t *text, size_t count, void *stream);
parprim_status parprim_bwt(parprim_plan *, uint8_t *out, void *index_out, const uint8_t *in, size_t count, void *stream);
parprim_status parprim_move_to_front(parprim_plan *, uint8_t *out, const uint8_t *in, size_t count, void *stream);
parprim_status parprim_huffman(parprim_plan *, uint32_t *words_out, void *offsets_out, uint64_t *histogram_out, uint64_t *count_out, const uint8_t *in, size_t count, size_t out_capacity, void *stream);
parprim_status parprim_csr_multiply(parprim_plan *, void *y, const void *entries, const void *offsets, const void *columns, const void *x, size_t count, size_t rows, size_t x_count, void *stream);
parprim_status parprim_tridiagonal(parprim_plan *, void *x, const void *below, const void *diagonal, const void *above, const void *right, size_t length, size_t systems, void *stream);
parprim_status parprim_list_rank(parprim_plan *, void *ranks_out, const void *next, size_t head, size_t count, void *stream);
parprim_status parprim_random(parprim_plan *, uint32_t *out, uint32_t seed, size_t count, void *stream);
/* clang-format on */

#endif
