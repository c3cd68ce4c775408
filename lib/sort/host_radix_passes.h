/* The passes over keys that the radix sort is made of. */
#ifndef PP_SORT_HOST_RADIX_PASSES_H
#define PP_SORT_HOST_RADIX_PASSES_H

#include "lib/sort/host.h"
#include "lib/sort/host_radix_tuning.h"

struct pp_items {
    char *keys;
    char *values; /* NULL for keys alone */
};

/* A key's digit is (code - low) >> shift & mask. */
struct pp_digit {
    unsigned shift;
    uint32_t mask;
};

struct pp_run;

/* Writes the digits of `count` keys from `first` on. */
typedef void pp_digit_reader(uint32_t *restrict digits, const struct pp_run *run, size_t first,
                             size_t count, struct pp_digit digit);

pp_digit_reader *pp_digit_reader_for(struct pp_key_form form, enum pp_simd simd);

enum { PP_MAX_SPLITTERS = 1 << PP_SORT_MIN_SPLIT_BITS };

/* Codes that cut a run into 2^`levels` buckets, in place of a digit's bits. */
struct pp_splitters {
    unsigned levels;
    uint64_t lows[PP_MAX_SPLITTERS]; /* where each bucket begins */
    uint64_t tree[PP_MAX_SPLITTERS]; /* all but the first, as a search tree laid out like a heap */
};

/* Items whose codes all lie from `low` to `high`. */
struct pp_run {
    struct pp_items items;
    size_t count;
    uint64_t low;
    uint64_t high;
    struct pp_key_order order;
    pp_digit_reader *read_digits;
    const struct pp_splitters *splitters; /* for the reader `search_splitters` */
};

enum { PP_LEAF_BINS = (1 << PP_SORT_LEAF_BITS) + PP_SORT_BIN_PADDING };

/* A thread's memory for sorting within its cache. */
struct pp_leaf_space {
    struct pp_items buffer;
    uint32_t (*bins)[PP_LEAF_BINS]; /* for each pass */
};

/* A leaf is sorted by `passes` digits of `bits` bits each, from bit `shift` up. */
struct pp_leaf_digits {
    unsigned shift, bits, passes;
};

/* A thread's memory for a split, by digit. */
struct pp_split_space {
    size_t *starts; /* first the counts, then where the items go that are not yet written */
    size_t *cursors;
    char *lines; /* write-combining buffers: a cache line of keys, and one of any values */
};

/* In these passes a digit is all the bits from `shift` up. */
struct pp_sort_passes {
    /* Looks at `count` keys `stride` apart, and gives them the tightest bounds. True if they are
     * in order. */
    bool (*find_range)(struct pp_run *run, size_t stride);

    /* Gives the codes of `count` keys at random places, less the run's lower bound. */
    void (*sample)(const struct pp_run *run, uint64_t *codes, size_t count);

    /* Reads, as a key's digit, its bucket among the run's splitters. */
    pp_digit_reader *search_splitters;

    /* Adds to counts[digit]. */
    void (*count)(const struct pp_run *run, unsigned shift, size_t *counts);

    /* Moves the items, stably and with non-temporal stores, to their digits' places in `to`. */
    void (*scatter)(const struct pp_run *run, unsigned shift, size_t digits, struct pp_items to,
                    const struct pp_split_space *space);

    /* Sorts stably into `to`, by an LSD pass for each of the digits. */
    void (*sort_digits)(const struct pp_run *run, struct pp_leaf_digits digits, struct pp_items to,
                        const struct pp_leaf_space *space);

    /* Ties are neighbours with equal digits. From *position on, sorts short groups of ties in place
     * by insertion. Returns the next long group with its bounds, or no items at the end. */
    struct pp_run (*sort_ties)(const struct pp_run *run, unsigned shift, size_t *position);

    /* A rank sort of up to pp_few_items() into `to`, which may be `from`. */
    void (*sort_few)(const struct pp_key_order *order, struct pp_items from, struct pp_items to,
                     size_t count);
};

const struct pp_sort_passes *pp_sort_passes_for(parprim_type key, size_t value_bytes);

static inline size_t pp_few_items(size_t key_bytes)
{
    return key_bytes > 4 ? PP_SORT_FEW_WIDE_ITEMS : PP_SORT_FEW_ITEMS;
}

/* Narrows the bounds of `run` to one of its digits. */
static inline void pp_bound_to_digit(struct pp_run *run, unsigned shift, uint64_t digit)
{
    const uint64_t span = ((uint64_t)1 << shift) - 1;
    run->low += digit << shift;
    if (run->high - run->low > span)
        run->high = run->low + span;
}

#endif
