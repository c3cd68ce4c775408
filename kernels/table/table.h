/* The hash table: bucketed open addressing with double hashing, as in WarpCore (Juenger et al.,
 * "WarpCore: A Library for fast Hash Tables on GPUs", 2020). Ours probes with one thread per key,
 * not a cooperative group, and stores an invertible hash in place of the key.
 *
 * The hash's highest bits choose a *region* of slots that fits in shared memory. A *direct update*
 * gives each key a slot by compare-and-swap, after each block has combined repeated keys on chip. A
 * large batch of mostly distinct keys takes a *bulk build* instead: it is partitioned by region,
 * and a block then updates each region on chip, so that memory is only streamed. The build may
 * *defer* a region to the direct update, which always follows it. */
#ifndef PP_KERNELS_TABLE_H
#define PP_KERNELS_TABLE_H

#include "kernels/table/tuning.h"
#include "lib/items/fault.h"

#include <parprim/detail/table_layout.h>

enum pp_table_update {
    PP_TABLE_ADD_KEY, /* a new key's value is 0 */
    PP_TABLE_ASSIGN,
    PP_TABLE_ASSIGN_IF_NEW,
    PP_TABLE_ADD_INTEGER,
    PP_TABLE_MARK_FIRST, /* see number.cuh */
    /* A direct update of these two needs the keys to be present. */
    PP_TABLE_KEEP_GREATEST, /* by `order` */
    PP_TABLE_ADD_FLOAT,
    PP_TABLE_ERASE
};

/* Items by the leading bits of their hashes. Each bin has the same room, as hashes spread evenly,
 * so partitioning needs no counting pass. A bin whose fill is above its room is deferred. */
struct pp_table_bins {
    void *hashes;
    void *values;        /* NULL if the items have none */
    uint32_t *positions; /* in the chunk; NULL unless it has flags to write */
    uint32_t *fills;     /* for every bin of the table */
    uint32_t room;
    uint32_t bits;
    uint32_t first, end; /* the bins that this round takes, and the arrays hold */
};

/* See float_sums.cuh. Each call clears those that it uses. */
struct pp_table_accumulators {
    pp_u64 *words; /* for each, a tag and then its total, so that one fetch from memory has both */
    pp_u64 count;
};

/* A total has a 64-bit word for each 32 bits of a term. So there are no carries, and no thread
 * waits for its atomics. */
#define PP_TABLE_TOTAL_WORDS(value_bytes) ((value_bytes) == 4 ? 2 : 3)

/* See number.cuh. A *word* has a bit for each of 128 items, and a *span* a word for each thread. */
struct pp_table_firsts {
    uint32_t *bits;
    uint32_t *before_word; /* within its span */
    uint32_t *in_span;
};

enum {
    PP_TABLE_WORD_ITEMS = 128,
    PP_TABLE_SPAN_ITEMS = PP_TABLE_WORD_ITEMS * PP_TABLE_MOST_THREADS,
    PP_TABLE_MOST_NUMBERED = PP_TABLE_SPAN_ITEMS * PP_TABLE_MOST_THREADS
};

enum pp_table_phase {
    /* Of a partition. */
    PP_TABLE_FROM_BATCH,
    PP_TABLE_FROM_BINS,
    /* Of a float sum. */
    PP_TABLE_FIND_EXTREMES,
    PP_TABLE_FIND_SCALES,
    PP_TABLE_ADD_TERMS,
    PP_TABLE_ROUND_SUMS,
    /* Of a numbering. */
    PP_TABLE_BEGIN_NUMBERS,
    PP_TABLE_FLAG_FIRSTS,
    PP_TABLE_COUNT_FIRSTS,
    PP_TABLE_GIVE_IDS
};

/* What a find reads comes first, as a short launch waits for each line of them. */
struct pp_table_arguments {
    struct parprim_table_layout table;
    const void *keys;
    struct pp_count count; /* for a read-out, the room in the outputs */
    pp_u64 chunk_at;       /* the items of the count source that earlier launches took */
    void *values_out;
    uint8_t *flags_out;     /* whether each key was found, or new */
    uint32_t cache_entries; /* a power of two */
    enum pp_table_update update;
    enum pp_table_phase phase;
    const void *values;    /* NULL: each is 1 */
    pp_u64 first_position; /* that of the first item, among those that are numbered together */
    struct pp_order order;
    struct pp_fault_sink overflow;
    void *keys_out;
    uint64_t *count_out;
    pp_u64 most_tombstones; /* that need no purge */

    /* Without a bulk build, these have no `fills`; with one pass, the coarse ones have none. */
    struct pp_table_bins coarse, regions;
    pp_u64 least_build_count;
    pp_u64 built_count; /* for a direct update, whose `count` is the whole rest of the batch */
    bool is_later_chunk;

    struct pp_table_accumulators accumulators;
    pp_u64 part;
    struct pp_table_firsts firsts;
    pp_u64 listing_start, listing_stride; /* in groups of a warp's buckets */
};

/* Items that a thread of a partition holds. */
#define PP_TABLE_TILE_ITEMS(key_bytes, value_bytes) ((key_bytes) + (value_bytes) <= 8 ? 16 : 8)

/* A partition's block has up to so many bins for each thread. */
enum { PP_TABLE_THREAD_BINS = 2 };

/* A long batch wants many loads in flight and few instructions for each item, and a short one
 * little code to fetch. So some kernels have an instance for one item a thread, and one for
 * PP_TABLE_THREAD_KEY_BYTES of keys. */
enum pp_table_pace { PP_TABLE_ONE_ITEM, PP_TABLE_MANY_ITEMS, PP_TABLE_PACES };

struct pp_table_kernels {
    /* These take any grid, and blocks of up to PP_TABLE_MOST_THREADS. The first three have a cache
     * in dynamic shared memory. */
    const void *assign[PP_TABLE_PACES]; /* the updates before PP_TABLE_ADD_INTEGER */
    const void *combine[PP_TABLE_PACES];
    const void *sum_floats; /* many items */
    const void *erase;      /* one item */
    const void *number;     /* exactly that many threads */
    const void *survey;     /* likewise */

    /* These take any grid of PP_TABLE_THREADS. */
    const void *find[PP_TABLE_PACES];
    const void *find_uncached[PP_TABLE_PACES]; /* these load values along with keys */
    const void *entries;

    const void *partition; /* with a tile in dynamic shared memory */

    /* These take PP_TABLE_REGION_THREADS, and a region in dynamic shared memory; for floats, with
     * an accumulator for each slot after it. */
    const void *build;
    const void *build_float_sums;
    const void *purge;
};

/* By the bits of a key and of a value. Each is a module of its own, so a table loads no other. */
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_32_32(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_32_64(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_64_32(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_64_64(void);

#endif
