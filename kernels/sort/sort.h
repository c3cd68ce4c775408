/* The sort, as the CUDA back end launches it.
 *
 * A *segment* is a run of keys that belong together but do not fit on chip; the first is the whole
 * array. Each level splits every segment by its highest unsorted digit, in four phases. The pieces
 * are segments of the next level or *buckets*, and a last launch sorts every bucket on chip. The
 * device makes all choices, so the launches never depend on the data.
 *
 * Bits would split skewed keys unevenly. For those, the digits of the first two levels are places
 * among splitters taken from a sample. */
#ifndef PP_KERNELS_SORT_H
#define PP_KERNELS_SORT_H

#include "kernels/common/interface.h"
#include "kernels/sort/tuning.h"

enum pp_sort_phase {
    PP_SORT_PREPARE,
    PP_SORT_COUNT,
    PP_SORT_DIVIDE,
    PP_SORT_MOVE,
    PP_SORT_PHASES,
    PP_SORT_REMAINING_LEVELS = PP_SORT_PHASES /* all phases, from this level on, in one launch */
};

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
    uint8_t target; /* the array that the move writes */
    bool sampled;   /* its digit comes from splitters, not bits */
    bool counted;   /* by the level before */
};

/* Packed, as the workspace must have room for very many. */
struct pp_sort_bucket {
    pp_u64 least_code;
    uint32_t begin_low;
    uint8_t begin_high;
    uint8_t array;
    uint16_t count;
};

/* One for each digit, those that a misleading sample wastes, one to copy, and an empty one. */
enum {
    PP_SORT_SAMPLED_LEVELS = 2,
    PP_SORT_MAX_LEVELS = 64 / PP_SORT_DIGIT_BITS + PP_SORT_SAMPLED_LEVELS + 2
};

struct pp_sort_agenda {
    uint32_t segments[PP_SORT_MAX_LEVELS];
    uint32_t tiles[PP_SORT_MAX_LEVELS];
    uint32_t buckets;
    uint32_t shares_taken; /* by PP_SORT_REMAINING_LEVELS */
    uint32_t shares_done;
};

struct pp_sort_arguments {
    void *keys[PP_SORT_ARRAYS];
    void *values[PP_SORT_ARRAYS];
    struct pp_count count;
    struct pp_order order;

    struct pp_sort_agenda *agenda;       /* NULL if the whole array is one bucket */
    struct pp_sort_segment *segments[2]; /* of even and of odd levels */
    struct pp_sort_bucket *buckets;
    uint32_t *tile_owners;
    /* These four have rows of PP_SORT_DIGITS; the last two serve pairs only. */
    pp_u64 *splitters;      /* per sampled segment; NULL if the call is too small for them */
    pp_u64 *counters;       /* per segment: counts, then where each digit's keys go */
    pp_u64 *run_counters;   /* per run of tiles: counts, then where the next run's keys go */
    uint32_t *tile_offsets; /* per tile: the counts of its run's earlier tiles in its segment */

    uint32_t level;
    uint32_t phase;
    uint32_t count_blocks; /* how many runs the level's tiles are counted in */
    uint32_t tile_keys;
    uint32_t bucket_keys;      /* the most that fit on chip */
    uint32_t first_count_bits; /* the most that the first level may count at once */
    uint32_t skewed_percent;   /* keys are skewed if one first digit has more of them */
    uint32_t value_words;      /* of 4 bytes */
};

/* All take a power of two of threads, at least PP_SORT_DIGITS. */
struct pp_sort_kernels {
    const void *split; /* any phase */
    const void *move;  /* only the last, with a block for each tile */
    const void *finish;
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
