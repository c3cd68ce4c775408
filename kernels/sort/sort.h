/* The sort: a hybrid MSD radix sort (Stehle and Jacobsen, "A Memory Bandwidth-Efficient Hybrid
 * Radix Sort on GPUs", 2017). Ours is stable for pairs, skips the bits that do not vary, and makes
 * every data-dependent choice on the device, so its launches depend on the sizes alone.
 *
 * A *segment* is a range of keys too large for shared memory. A *level* partitions every segment by
 * its highest unsorted digit, in four phases. The pieces are segments of the next level, or
 * *buckets*, which the last launch sorts in shared memory. An array is the one segment of level 0.
 * The caller's own segments or rows, *runs* here, are binned by size instead. A key's *code* is its
 * bits, mapped to compare as an unsigned integer. Indices ignore the padding between rows.
 *
 * Radix digits partition skewed keys unevenly. For those, the first two levels of an array take
 * their digits from a model (model.cuh) or from splitters (Leischner, Osipov and Sanders, "GPU
 * Sample Sort", 2010), or an LSD sort replaces all levels (Adinets and Merrill, "Onesweep: A Faster
 * Least Significant Digit Radix Sort for GPUs", 2022). survey.cuh chooses. */
#ifndef PP_KERNELS_SORT_H
#define PP_KERNELS_SORT_H

#include "kernels/sort/tuning.h"
#include "lib/items/fault.h"

enum pp_sort_phase {
    PP_SORT_PREPARE,
    PP_SORT_COUNT,
    PP_SORT_SCAN,
    PP_SORT_MOVE,
    PP_SORT_PHASES,
    PP_SORT_REMAINING_LEVELS = PP_SORT_PHASES, /* all phases, from this level on, in one launch */
    PP_SORT_LSD_PASS /* the pass whose number is the level; a stable move makes it too */
};

enum pp_sort_bin_phase { PP_SORT_CHECK_OFFSETS, PP_SORT_BIN };

enum pp_sort_array { PP_SORT_INPUT, PP_SORT_SCRATCH, PP_SORT_OUTPUT, PP_SORT_ARRAYS };

/* Where a segment's digit comes from. */
enum pp_sort_method { PP_SORT_BY_BITS, PP_SORT_BY_MODEL, PP_SORT_BY_SPLITTERS, PP_SORT_BY_LSD };

/* What the last phase of a level does with a segment. */
enum pp_sort_move {
    PP_SORT_STAY,
    PP_SORT_SCATTER,
    PP_SORT_FILL, /* keys alone, of which only the digit varies: the counts give the result */
    PP_SORT_COPY  /* pairs that are sorted, but not in the output */
};

struct pp_sort_segment {
    pp_u64 begin;
    pp_u64 count;
    pp_u64 varying;    /* the bits in which its codes may differ */
    pp_u64 some_code;  /* of any one key: it supplies the bits that do not vary */
    pp_u64 least_code; /* a lower bound on its codes */
    uint32_t first_tile;
    uint32_t counter_row;
    uint16_t bins; /* of its histogram */
    uint8_t method;
    uint8_t shift; /* the digit's lowest bit, in a code or in a model's rank */
    uint8_t bits;
    uint8_t next_bits; /* of the next level's digit, if that is counted in the same pass */
    uint8_t array;
    uint8_t move;
    uint8_t target;       /* the array that the move writes */
    bool mostly_frequent; /* most of its sample is a few frequent keys */
    bool is_last_pass;    /* of an LSD sort */
    bool guesses_digit;   /* nothing bounds its varying bits, so a sample stands in */
    bool counted;         /* an earlier level already made its histogram */
};

/* Packed, as the workspace must have room for very many. */
struct pp_sort_bucket {
    uint32_t begin_low;
    uint8_t begin_high;
    uint8_t array;
    uint16_t count;
};

/* The worst case takes a level for each digit; those wasted by a misleading sample, and one more
 * by a wrong guess after them; one that copies to the output; and an empty one that ends the loop.
 */
enum {
    PP_SORT_SAMPLED_LEVELS = 2,
    PP_SORT_MAX_LEVELS = 64 / PP_SORT_DIGIT_BITS + PP_SORT_SAMPLED_LEVELS + 3,
    PP_SORT_MAX_LSD_PASSES = 32 / PP_SORT_DIGIT_BITS
};

/* See model.cuh. */
struct pp_sort_model {
    uint32_t cells[1 << PP_SORT_MODEL_CELL_BITS];
    uint32_t lows[2], highs[2]; /* the two ranges that the cells cover */
    uint32_t scale, origin;
    uint32_t window_shift, unused[3];
    pp_u64 window_base;
};

/* Each size class holds buckets half as large as the one before, and takes half the threads. */
enum { PP_SORT_BUCKET_CLASSES = 5 };

enum { PP_SORT_RING_TILES = 4 * PP_SORT_LAP_TILES }; /* see look_back.cuh */

/* The lengths of the work queues, and the counters by which blocks take work from them. */
struct pp_sort_queues {
    uint32_t segments[PP_SORT_MAX_LEVELS];
    uint32_t tiles[PP_SORT_MAX_LEVELS];
    uint32_t tile_counter[2][PP_SORT_MAX_LEVELS];   /* for PP_SORT_MOVE and PP_SORT_LSD_PASS */
    uint32_t tiles_resolved[PP_SORT_MAX_LEVELS][2]; /* look-backs done, in even and odd laps */
    pp_u64 buckets[PP_SORT_BUCKET_CLASSES];
    uint32_t work_taken; /* by PP_SORT_REMAINING_LEVELS */
    uint32_t work_done;
    uint32_t wrong_offsets; /* then nothing is sorted */
};

struct pp_sort_items {
    void *first;
    pp_u64 padding; /* items after each row */
};

struct pp_sort_arguments {
    struct pp_sort_items keys[PP_SORT_ARRAYS];
    struct pp_sort_items values[PP_SORT_ARRAYS]; /* NULL in the input stands for positions */
    struct pp_count count;                       /* of one row */
    pp_u64 row_reciprocal;                       /* (2^64 - 1) / count.limit; 0 for one row */
    pp_u64 runs;
    const void *offsets; /* NULL for rows */
    struct pp_order order;
    pp_u64 mask; /* the bits of a code that count; only stable moves may leave some out */

    struct pp_sort_queues *queues;       /* NULL if no row is more than one bucket */
    struct pp_sort_segment *segments[2]; /* of even and of odd levels */
    struct pp_sort_bucket *buckets[PP_SORT_BUCKET_CLASSES];
    uint32_t *tile_owners;
    struct pp_sort_model *model; /* NULL if the call is not surveyed */
    /* These three have rows of PP_SORT_DIGITS. */
    pp_u64 *splitters;   /* per segment that has them */
    pp_u64 *counters;    /* per segment: counts, then where each digit's keys go */
    pp_u64 *tile_states; /* a ring for the latest tiles of a stable move */
    uint32_t first_counter_rows, tile_state_rows; /* which an array's first launch clears */

    uint32_t level;
    uint32_t phase;
    uint32_t bucket_class;   /* that this launch sorts */
    uint32_t bucket_classes; /* how many the plan has */
    uint32_t tile_keys;
    uint32_t staged_values_at; /* in a stable move's dynamic shared memory */
    uint32_t bucket_keys;      /* the most that fit on chip */
    uint32_t first_count_bins; /* the most that the first level's histogram may have */
    uint32_t offset_bytes;
    uint32_t value_bytes;       /* 0, 1, 2, 4 or 8 */
    uint32_t value_unit;        /* with values: 1, 4 or 8, dividing their width and addresses */
    uint32_t whole_value_bytes; /* 4 or 8 if that is their width and their unit, or else 0 */
    bool in_place;              /* the keys, the values or both */
    bool lsd;                   /* use LSD passes, skewed keys or not */
    bool prefetches_values;
    bool checks_numbers; /* the keys are a multisplit's bucket numbers */
    uint32_t greatest_number;
    struct pp_fault_sink faults;
};

/* Blocks of the first four have at least PP_SORT_DIGITS threads, and of the rest a power of two. */
struct pp_sort_kernels {
    const void *split; /* any phase of a level */
    /* A kind has one of these or both. */
    const void *move_keys;      /* the move phase of keys alone, with a block for each tile */
    const void *move_stably;    /* that of pairs, or an LSD pass */
    const void *short_lsd_pass; /* for tiles of PP_SORT_SHORT_TILE_KEYS a thread, or NULL */
    const void *local_sort;
    const void *bin; /* a thread for each run at a time */
};

/* Dynamic shared memory. Counting takes 4 bytes for each bin. Choosing splitters takes a sample,
 * and a survey its fine bins after that. */
enum {
    PP_SORT_COUNTER_BYTES_PER_THREAD = 4 * PP_SORT_DIGITS / 32, /* to move stably or sort buckets */
    PP_SORT_LOCAL_MARGIN_BYTES = 64,
    PP_SORT_FINE_BITS = 16,
    PP_SORT_FINE_BYTES = (2 << PP_SORT_FINE_BITS) / 8
};

PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_narrow(unsigned key_bytes);
PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_32(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_64(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_narrow(unsigned key_bytes);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_32(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_64(void);

#endif
