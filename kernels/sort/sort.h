/* The sort, as the CUDA back end launches it.
 *
 * A *segment* is a run of keys that belong together but do not fit on chip. Each level splits every
 * segment by its highest unsorted digit, in four phases. The pieces are segments of the next level
 * or *buckets*, and a last launch sorts every bucket on chip. The device makes the choices that
 * depend on the data, so the launches never depend on it.
 *
 * One array is the one segment of level 0. The caller's own segments or rows, *runs* here, are
 * dealt by length instead: to level 1, to a class of buckets, or to a few lanes that sort them.
 *
 * Bits would split skewed keys unevenly. For those, the digits of the first two levels are places
 * among splitters taken from a sample, or 32-bit pairs take a level for each byte from the bottom.
 *
 * Indices count through all rows as if they had no padding. */
#ifndef PP_KERNELS_SORT_H
#define PP_KERNELS_SORT_H

#include "kernels/sort/tuning.h"
#include "lib/items/fault.h"

enum pp_sort_phase {
    PP_SORT_PREPARE,
    PP_SORT_COUNT,
    PP_SORT_DIVIDE,
    PP_SORT_MOVE,
    PP_SORT_PHASES,
    PP_SORT_REMAINING_LEVELS = PP_SORT_PHASES /* all phases, from this level on, in one launch */
};

enum pp_sort_deal_phase { PP_SORT_CHECK_OFFSETS, PP_SORT_DEAL };

enum pp_sort_array { PP_SORT_INPUT, PP_SORT_SCRATCH, PP_SORT_OUTPUT, PP_SORT_ARRAYS };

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
    pp_u64 some_code;  /* gives the other bits */
    pp_u64 least_code; /* none is less */
    uint32_t first_tile;
    uint32_t counter_row;
    uint8_t shift; /* the digit */
    uint8_t bits;
    uint8_t next_bits; /* of the next level's digit, if that is counted in the same pass */
    uint8_t array;
    uint8_t move;
    uint8_t target;     /* the array that the move writes */
    bool sampled;       /* its digit comes from splitters, not bits */
    bool mostly_common; /* by its sample, so that most of its pieces need no more sorting */
    bool from_bottom;   /* it stays whole, and takes its digits from the lowest up */
    bool counted;       /* by an earlier level */
};

/* Packed, as the workspace must have room for very many. */
struct pp_sort_bucket {
    pp_u64 least_code;
    uint32_t begin_low;
    uint8_t begin_high;
    uint8_t array;
    uint16_t count;
};

/* The levels are one for each digit, those that a misleading sample or dealing wastes, one to copy,
 * and an empty one. */
enum {
    PP_SORT_SAMPLED_LEVELS = 2,
    PP_SORT_MAX_LEVELS = 64 / PP_SORT_DIGIT_BITS + PP_SORT_SAMPLED_LEVELS + 2
};

/* The buckets of each class are half as large as those before, and take half the threads. */
enum { PP_SORT_BUCKET_CLASSES = 5, PP_SORT_SHORT_KEYS = 128, PP_SORT_DEAL_THREADS = 256 };

enum { PP_SORT_LAP_TILES = 256, PP_SORT_RING_TILES = 4 * PP_SORT_LAP_TILES };

struct pp_sort_agenda {
    uint32_t segments[PP_SORT_MAX_LEVELS];
    uint32_t tiles[PP_SORT_MAX_LEVELS];
    uint32_t tiles_taken[PP_SORT_MAX_LEVELS];     /* by the move of pairs */
    uint32_t tiles_placed[PP_SORT_MAX_LEVELS][2]; /* of even and of odd laps */
    pp_u64 buckets[PP_SORT_BUCKET_CLASSES];
    uint32_t shares_taken; /* by PP_SORT_REMAINING_LEVELS */
    uint32_t shares_done;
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
    pp_u64 mask; /* the bits of a code that count; pairs only may leave some out */

    struct pp_sort_agenda *agenda;       /* NULL if no row is more than one bucket */
    struct pp_sort_segment *segments[2]; /* of even and of odd levels */
    struct pp_sort_bucket *buckets[PP_SORT_BUCKET_CLASSES];
    uint32_t *tile_owners;
    /* These three have rows of PP_SORT_DIGITS. */
    pp_u64 *splitters;   /* per sampled segment; NULL if the call is too small for them */
    pp_u64 *counters;    /* per segment: counts, then where each digit's keys go */
    pp_u64 *tile_states; /* a ring for the latest tiles of pairs; zeros at first */

    uint32_t level;
    uint32_t phase;
    uint32_t bucket_class;   /* that is being finished */
    uint32_t bucket_classes; /* that there are */
    uint32_t tile_keys;
    uint32_t bucket_keys;      /* the most that fit on chip */
    uint32_t first_count_bits; /* the most that the first level may count at once */
    uint32_t skewed_percent;   /* keys are skewed if one first digit has more of them */
    uint32_t offset_bytes;
    uint32_t value_bytes; /* 0, 1, 2, 4 or 8 */
    uint32_t value_unit;  /* with values: 1, 4 or 8, dividing their width and addresses */
    bool in_place;        /* the keys, the values or both */
    bool from_bottom;     /* whatever the keys */
    bool checks_numbers;  /* the keys are a multisplit's bucket numbers */
    uint32_t greatest_number;
    struct pp_fault_sink faults;
};

/* All take a power of two of threads; the first two at least PP_SORT_DIGITS. */
struct pp_sort_kernels {
    const void *split; /* any phase */
    const void *move;  /* only the last; for keys alone, with a block for each tile */
    const void *finish;
    const void *deal; /* a thread for each run at a time */
};

/* Dynamic shared memory. Counting takes 4 bytes for each value of the digits counted, and
 * preparing with splitters takes a sample. */
enum {
    PP_SORT_TALLY_BYTES_PER_THREAD = 4 * PP_SORT_DIGITS / 32, /* moving pairs, and finishing */
    PP_SORT_FINISH_MARGIN_BYTES = 64
};

PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_narrow(unsigned key_bytes);
PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_32(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_keys_64(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_narrow(unsigned key_bytes);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_32(void);
PP_EXTERN_C struct pp_sort_kernels pp_sort_pairs_64(void);

#endif
