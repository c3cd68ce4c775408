/* The sort of keys alone, as the CUDA back end launches it.
 *
 * A *segment* is a run of keys that belong together but do not fit on chip; the first is the whole
 * array. Each level splits every segment by its highest unsorted digit, in four launches: prepare,
 * count, divide, move. The pieces are segments of the next level or *buckets*, and one last launch
 * sorts every bucket on chip. The device makes all choices, so the launches never depend on data. */
#ifndef PP_KERNELS_TOP_DOWN_H
#define PP_KERNELS_TOP_DOWN_H

#include "kernels/common/interface.h"
#include "kernels/sort/tuning.h"

/* The input holds keys. Between levels the other two hold their codes. */
enum pp_sort_array { PP_SORT_INPUT, PP_SORT_SCRATCH, PP_SORT_OUTPUT };

/* What a level's move does with a segment. */
enum pp_sort_move {
    PP_SORT_STAY,    /* its keys share the digit */
    PP_SORT_SCATTER, /* to the other array, by digit */
    PP_SORT_FILL     /* only the digit varies, so the counts alone give the sorted keys */
};

struct pp_sort_segment {
    pp_u64 begin;
    pp_u64 count;
    pp_u64 varying;   /* the bits in which its codes may differ */
    pp_u64 some_code; /* gives the other bits */
    uint32_t first_tile;
    uint32_t counter_row;
    uint8_t shift; /* the digit */
    uint8_t bits;
    uint8_t next_bits; /* of the next level's digit, if that is counted in the same pass */
    uint8_t array;
    uint8_t move;
    bool counted; /* by the level before */
};

struct pp_sort_bucket {
    pp_u64 begin;
    uint32_t count;
    uint32_t array;
};

enum { PP_SORT_MAX_LEVELS = 64 / PP_SORT_DIGIT_BITS + 1 };

/* The lengths of the work lists. */
struct pp_sort_agenda {
    uint32_t segments[PP_SORT_MAX_LEVELS];
    uint32_t tiles[PP_SORT_MAX_LEVELS];
    uint32_t buckets;
};

struct pp_top_down_arguments {
    const void *in;
    void *scratch;
    void *out;
    struct pp_count count;
    struct pp_order order;

    struct pp_sort_agenda *agenda; /* NULL if the whole array is one bucket */
    struct pp_sort_segment *segments;
    struct pp_sort_segment *next_segments;
    uint32_t *tile_owners;
    pp_u64 *counters; /* rows of PP_SORT_DIGITS: counts, then where each digit's next key goes */
    struct pp_sort_bucket *buckets;

    uint32_t level;
    uint32_t tile_keys;
    uint32_t bucket_keys;      /* the most that fit on chip */
    uint32_t first_count_bits; /* the most that the first level may count at once */
};

struct pp_top_down_kernels {
    const void *prepare; /* PP_SORT_DIGITS threads */
    const void *count;   /* shared memory: 4 bytes a digit counted */
    const void *divide;  /* PP_SORT_DIGITS threads */
    const void *move;    /* at least PP_SORT_DIGITS threads; shared memory: a tile */
    const void *finish;  /* a power of two of threads; shared memory: a bucket and its bins */
};

PP_EXTERN_C struct pp_top_down_kernels pp_top_down_kernels_for(unsigned key_bytes);

#endif
