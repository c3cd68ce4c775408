/* The radix sort of one run of items, by one thread or by several. radix_layout.c plans it, and
 * radix.c runs it. */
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

    /* The workspace: a lane for each thread, then the spare keys and values. */
    size_t lanes;
    size_t digits; /* of the widest split; 0 if every run is a leaf */
    size_t leaf_items;
    size_t table_bytes;
    size_t lane_bytes;
    size_t spare_items; /* none, the array's length, or a row for each lane that can have one */
    char *lane_memory;
    struct pp_items spare;
};

/* The head of a thread's part of the workspace. Its tables and its buffer follow. */
struct pp_radix_lane {
    _Alignas(PP_LINE_BYTES) uint32_t bins[2][PP_LEAF_BINS];
    struct pp_leaf_space leaf;
    struct pp_split_space split; /* its lines are the leaf's buffer */
    size_t *bounds;              /* of the buckets of each split under way */
    struct pp_run surveyed;
    bool in_order;
};

/* Each output equals its input or is apart from it, and the inputs are not otherwise written. */
struct pp_radix_run {
    struct pp_items out;
    struct pp_items in; /* missing values are the numbers from `first_position` on */
    size_t count;
    size_t first_position;
    size_t spare_index; /* where its `count` spare items begin, should it be no leaf */
};

/* Lays out a sort for at most `threads`. */
struct pp_radix pp_radix_for(const struct pp_sort_spec *spec, bool descending, size_t threads,
                             enum pp_simd simd);
size_t pp_radix_workspace_bytes(const struct pp_radix *radix);

/* Gives it its workspace, and readies the first `lanes` lanes. */
void pp_radix_attach(struct pp_radix *radix, void *workspace, size_t lanes);

/* How many of the `available` threads a run of `count` items can keep busy. */
size_t pp_radix_threads(const struct pp_radix *radix, size_t count, size_t available);

/* Uses the lanes from `lane` on, one for each of `threads`. */
void pp_radix_sort(const struct pp_radix *radix, const struct pp_radix_run *run, size_t lane,
                   size_t threads);

static inline struct pp_radix_lane *pp_radix_lane_at(const struct pp_radix *radix, size_t index)
{
    return (void *)(radix->lane_memory + index * radix->lane_bytes);
}

/* The width of the digit that splits a run of so many bytes. */
static inline unsigned pp_split_bits(size_t bytes)
{
    return (unsigned)pp_clamp(pp_bit_length((bytes - 1) / PP_SORT_BUCKET_BYTES),
                              PP_SORT_MIN_SPLIT_BITS, PP_SORT_MAX_SPLIT_BITS);
}

#endif
