/* Group-by's kernels, as the CUDA back end launches them.
 *
 * A *survey* of a sample picks the *hot* keys: all keys if they are few, or else the commonest.
 * Each block combines the hot rows on chip. The other, *cold* rows take one of two methods:
 *
 * - *Direct*: they update the hash table of entries.h, which is small enough for L2.
 * - *Partitioned*: they are moved into buckets by their hashes, as *records*, in one or two levels.
 *   A block then groups each bucket on chip, as in a radix hash aggregation.
 *
 * Either way the first row of each group gets a mark, and a scan of the marks numbers the groups.
 *
 * A very short call takes none of this: one block does it all.
 */
#ifndef PP_KERNELS_GROUP_H
#define PP_KERNELS_GROUP_H

#include "kernels/group/entries.h"
#include "kernels/group/tuning.h"
#include "lib/items/fault.h"

enum {
    PP_GROUP_THREADS = 1024, /* of every block: one for each digit, or for each span */
    PP_GROUP_DIGIT_BITS = 10,
    PP_GROUP_SECTOR_ROWS = 256,  /* whose marks fill 32 bytes */
    PP_GROUP_STATIC_BYTES = 1024 /* bounds a kernel's static shared memory */
};

/* In the order of their launches. After the first, all take any grid but PP_GROUP_RANK, which has a
 * block for each span, and PP_GROUP_PREPARE, which needs two or more. */
enum pp_group_step {
    PP_GROUP_IN_ONE_BLOCK, /* the whole of a call that is short enough */
    PP_GROUP_PREPARE,
    PP_GROUP_COMBINE,
    PP_GROUP_PARTITION,
    PP_GROUP_SPLIT,
    PP_GROUP_IDENTIFY,
    PP_GROUP_RANK,
    PP_GROUP_WRITE_FIRSTS,
    PP_GROUP_WRITE_ENTRIES,
    PP_GROUP_WRITE_INVERSE,
    PP_GROUP_AGGREGATE,
    PP_GROUP_STEPS
};

/* What the kernels of a call tell each other. It starts as zeros. */
struct pp_group_state {
    uint32_t overflowed, has_cold_rows;
    uint32_t combined_blocks, ranked_blocks;
    pp_u64 cold_rows, cold_groups;
    uint32_t first_bits, second_bits; /* of a word, from the top, that choose its bucket */
    /* Whether most cold rows are firsts. Then the others get the marks, until PP_GROUP_RANK. */
    uint32_t marks_repeats;
    uint32_t nearness[PP_GROUP_THREADS];   /* for each digit; see layout.cuh */
    pp_u64 cursors[PP_GROUP_THREADS];      /* the next record of each bucket of the first level */
    pp_u64 span_numbers[PP_GROUP_THREADS]; /* the marks before each span */
};

/* A cuckoo hash table from a hot key's word to its *id*, which counts from 0. */
struct pp_group_dictionary {
    uint32_t *hot; /* how many ids there are */
    void *words;
    uint16_t *ids;
    pp_u64 *rows; /* one with each id's key */
    uint32_t slots, most_hot, sample_depth;
};

/* Cold rows, in the order of their buckets. Values are widened to 4 bytes at least. */
struct pp_group_records {
    void *heads; /* a word and a row number each */
    void *values[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
};

struct pp_group_buckets {
    uint32_t *cold;                        /* a bit for each row; NULL for the direct method */
    struct pp_group_records records[2];    /* after each level */
    pp_u64 *begins;                        /* for each value of the top `count_bits` of a word */
    uint32_t *groups;                      /* how many each bucket has */
    uint32_t tile_depth;                   /* a thread's rows in a tile */
    uint32_t slots, capacity;              /* of a block's table, and the groups that fit */
    uint32_t expected_groups;              /* the most to plan for in a bucket */
    uint32_t least_rows;                   /* that pay for a bucket */
    uint32_t spread_bits, most_first_bits; /* the usual and the most in the first level */
    uint32_t count_bits;                   /* the most in both levels, and at least a digit */
};

struct pp_group_arguments {
    struct pp_group_data data;
    struct pp_count count;
    pp_u64 max_groups;
    struct pp_fault_sink faults;

    struct pp_group_state *state; /* begins the memory to clear */
    pp_u64 clear_bytes;
    struct pp_group_table table; /* the hot keys' entries follow its slots, which may be 0 */
    struct pp_group_dictionary dictionary;
    struct pp_group_buckets buckets;
    uint32_t *sector_numbers; /* the span's earlier marks, doubled, plus 1 if it has any itself */
    uint32_t span_bits;       /* a span has 2^span_bits sectors */

    enum pp_group_pass pass;
    uint32_t strip_depth;
    uint32_t planes;     /* of all columns, and one for first rows */
    uint32_t chip_words; /* of shared memory for totals */
};

/* The first two have the steps that depend on the width of words, which is also that of the
 * records' row numbers. The third has the rest. Each gives NULL for the other steps. */
PP_EXTERN_C const void *pp_group_kernel_32(enum pp_group_step step);
PP_EXTERN_C const void *pp_group_kernel_64(enum pp_group_step step);
PP_EXTERN_C const void *pp_group_number_kernel(enum pp_group_step step);

#endif
