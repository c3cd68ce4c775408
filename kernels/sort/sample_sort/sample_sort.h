/* The sort of small and middle-sized arrays and rows, whose time depends little on their keys.
 *
 * A small row is sorted by *ranking*: each key counts those that precede it. A longer one takes a
 * sample sort (Leischner, Osipov and Sanders, "GPU Sample Sort", 2010) of one level:
 *
 * 1. A random sample is sorted by these same kernels, and gives the splitters.
 * 2. Each tile is partitioned stably by the splitters, into its own place in the scratch arrays.
 * 3. A block gathers each bucket's pieces from all the tiles, and sorts them in shared memory.
 *
 * Unlike in the paper, there is no counting pass, and equal keys are ordered by their positions. So
 * the sort is stable, and a frequent key is spread over as many buckets as it needs. */
#ifndef PP_KERNELS_SORT_SAMPLE_SORT_SAMPLE_SORT_H
#define PP_KERNELS_SORT_SAMPLE_SORT_SAMPLE_SORT_H

#include "kernels/sort/sample_sort/tuning.h"
#include "lib/items/fault.h"
#include "lib/items/interface.h"

enum {
    PP_RANK_BLOCK_KEYS = 32,
    /* Of a tree of splitters, which has a leaf for each bucket at least. */
    PP_TREE_MIN_LEVELS = 5,
    PP_TREE_MAX_LEVELS = 10,
    PP_MAX_BUCKETS = 1 << PP_TREE_MAX_LEVELS,
    PP_BUCKET_THREAD_BINS = 8
};

/* Pitches count items. */
struct pp_sort_rows {
    void *keys;
    void *values; /* NULL in the input stands for positions */
    pp_u64 keys_pitch, values_pitch;
};

/* One key is drawn from each of `count` equal parts of a row. */
struct pp_sort_sample {
    uint32_t count;
    uint32_t part; /* 2^32 / count */
};

struct pp_sample_sort_arguments {
    struct pp_sort_rows in, out;
    struct pp_count count; /* of a row of `in` */
    struct pp_order order;
    pp_u64 mask; /* the bits of a code that count */
    uint32_t value_bytes;
    uint32_t value_unit; /* divides the values' width and addresses */
    bool by_value;       /* zeros are equal, and so are NaNs */

    /* The sample of each row of `in`, from which the splitters come. */
    struct pp_sort_sample sample;
    uint32_t seed;

    uint32_t row_blocks; /* of the grid, for each row */
    /* If not 0, ranking sorts the sample instead of the row, and writes only every so many outputs.
     */
    uint32_t oversampling;

    struct pp_sort_rows scratch;
    struct pp_sort_rows
        splitters; /* the sorted sample, with positions in the sample as U32 values */
    uint32_t splitter_stride;
    uint32_t buckets;
    uint32_t levels; /* of the splitters' tree */
    uint32_t tiles, tile_keys;
    uint16_t *starts; /* where each tile has its pieces: 2^levels + 2 entries a tile */

    /* If `faults` has a word, the keys are a multisplit's bucket numbers, and are checked. */
    uint32_t greatest_number;
    struct pp_fault_sink faults;
};

/* Dynamic shared memory holds *words*, each a key's code and a tag of 4 bytes. */
static inline size_t pp_sort_word_bytes(size_t key_bytes)
{
    return key_bytes == 8 ? 12 : 8;
}

/* The partition's: a 16-bit place for each key; then the tree and a 16-bit histogram for each warp,
 * which the staged items later overwrite. */
static inline size_t pp_partition_shared_bytes(size_t threads, size_t tile_keys, size_t leaves,
                                               size_t key_bytes, size_t value_bytes)
{
    const size_t ranking =
        leaves * (pp_sort_word_bytes(key_bytes) + threads / 32 * sizeof(uint16_t));
    const size_t staging = tile_keys * (key_bytes > value_bytes ? key_bytes : value_bytes);
    return tile_keys * sizeof(uint16_t) + (ranking > staging ? ranking : staging);
}

/* The bucket sort's: its bins; the pieces; the words; and a tree, or later a 16-bit rank for each
 * key. */
static inline size_t pp_bucket_shared_bytes(size_t threads, size_t key_bytes)
{
    const size_t keys = threads * PP_BUCKET_THREAD_KEYS(key_bytes);
    return (threads + 1) * PP_BUCKET_THREAD_BINS * sizeof(uint16_t) +
           (threads + keys / 32) * 2 * sizeof(uint32_t) +
           (keys + PP_BUCKET_RANK_WINDOW) * pp_sort_word_bytes(key_bytes) + keys * sizeof(uint16_t);
}

struct pp_sample_sort_kernels {
    const void *rank;         /* a block for each PP_RANK_BLOCK_KEYS keys */
    const void *draw;         /* copies the sample to `out`: a thread for each key */
    const void *partition;    /* a block for each tile, with a thread for two leaves at least */
    const void *sort_buckets; /* a block for each bucket, with a power of two of threads, one for
                                 each tile at least */
};

PP_EXTERN_C struct pp_sample_sort_kernels pp_sample_sort_16(void);
PP_EXTERN_C struct pp_sample_sort_kernels pp_sample_sort_32(void);
PP_EXTERN_C struct pp_sample_sort_kernels pp_sample_sort_64(void);

#endif
