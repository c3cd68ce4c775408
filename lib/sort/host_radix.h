/* The radix sort of one run of items, by one thread or by several. host_radix_layout.c plans it,
 * and host_radix.c runs it. */
#ifndef PP_SORT_HOST_RADIX_H
#define PP_SORT_HOST_RADIX_H

#include "lib/sort/host_radix_passes.h"
#include "lib/sort/sort.h"

struct pp_radix {
    const struct pp_sort_passes *passes;
    pp_digit_reader *read_digits;
    struct pp_key_order order;
    unsigned begin_bit;
    size_t key_bytes;
    size_t value_bytes;

    /* The workspace: scratch memory for each thread, then the spare keys and values. */
    size_t max_threads;
    size_t digits; /* of the widest split; 0 if every run is a leaf */
    size_t leaf_items;
    size_t table_bytes;
    size_t scratch_bytes;
    size_t spare_items; /* none, the array's length, or a row for each thread that can have one */
    char *scratch;
    struct pp_items spare;
};

/* The head of a thread's part of the workspace. Its tables and its buffer follow. */
struct pp_radix_scratch {
    _Alignas(PP_LINE_BYTES) uint32_t bins[PP_SORT_LEAF_PASSES][PP_LEAF_BINS];
    struct pp_leaf_space leaf;
    struct pp_split_space split; /* its lines are the leaf's buffer */
    size_t *bounds;              /* of the buckets of each split under way */
    struct pp_run range;
    bool in_order;
};

/* Each output equals its input or is apart from it, and the inputs are not otherwise written. */
struct pp_radix_run {
    struct pp_items out;
    struct pp_items in; /* missing values are the positions from `first_position` on */
    size_t count;
    size_t first_position;
    size_t spare_index; /* where its `count` spare items begin, if it needs a split */
};

/* Lays out a sort for at most `threads`. */
struct pp_radix pp_radix_for(const struct pp_sort_spec *spec, bool descending, size_t threads,
                             enum pp_simd simd);
size_t pp_radix_workspace_bytes(const struct pp_radix *radix);

/* Attaches the workspace, and readies the scratch memory of the first `threads`. */
void pp_radix_attach(struct pp_radix *radix, void *workspace, size_t threads);

/* How many of the `available` threads a run of `count` items can keep busy. */
size_t pp_radix_threads(const struct pp_radix *radix, size_t count, size_t available);

/* Uses the scratch memory of `threads` threads, from number `thread` on. */
void pp_radix_sort(const struct pp_radix *radix, const struct pp_radix_run *run, size_t thread,
                   size_t threads);

static inline struct pp_radix_scratch *pp_radix_scratch_at(const struct pp_radix *radix,
                                                           size_t index)
{
    return (void *)(radix->scratch + index * radix->scratch_bytes);
}

/* The width of the digit that splits a run of so many bytes. */
static inline unsigned pp_split_bits(size_t bytes)
{
    return (unsigned)pp_clamp(pp_bit_length((bytes - 1) / PP_SORT_BUCKET_BYTES),
                              PP_SORT_MIN_SPLIT_BITS, PP_SORT_MAX_SPLIT_BITS);
}

/* How many of the bits that count can differ between codes that lie within `span`. */
static inline unsigned pp_range_bits(const struct pp_radix *radix, uint64_t span)
{
    return pp_bit_length(span >> radix->begin_bit);
}

/* Where the digit begins that splits `count` such codes. */
static inline unsigned pp_split_shift(const struct pp_radix *radix, uint64_t span, size_t count)
{
    const unsigned range_bits = pp_range_bits(radix, span);
    const unsigned bits = pp_split_bits(count * (radix->key_bytes + radix->value_bytes));
    return radix->begin_bit + (range_bits > bits ? range_bits - bits : 0);
}

#endif
