/* The reductions' kernels, as the CUDA back end launches them. */
#ifndef PP_KERNELS_REDUCE_H
#define PP_KERNELS_REDUCE_H

#include "kernels/block/formats.h"
#include "kernels/block/units.h"
#include "kernels/reduce/bracketing.h"
#include "kernels/reduce/tuning.h"
#include "lib/items/fault.h"

enum {
    PP_REDUCE_THREADS = PP_REDUCE_ROW_BYTES / PP_VECTOR_BYTES,     /* each has a vector of a row */
    PP_TEAM_COLUMNS = PP_REDUCE_ROW_BYTES / 2 / PP_REDUCE_THREADS, /* a block has all of 16 bits */
    PP_TREE_BLOCK_LEVELS = 3 /* a block builds levels of 256, 16 and 1 totals */
};

/* Rows that are cut into `tiles` each. An array is one row. */
struct pp_reduce_rows {
    struct pp_typed_input in;
    struct pp_count length;
    pp_u64 rows, pitch;
    uint32_t length_shift; /* in a second pass, an item stands for 2^this of `length` */
    uint32_t tiles, tile_items;
};

/* Block b writes the total of tile b. A row's lone tile has all its items, however many. */
struct pp_reduce_tiles_arguments {
    struct pp_typed_output out;
    struct pp_reduce_rows rows;
    struct pp_typed_input initial; /* may have no items */
};

/* A block for each row finds the first tile with the best total, and the first best item in that.
 */
struct pp_reduce_locate_arguments {
    struct pp_typed_output value_out; /* either output may be absent */
    void *index_out;
    struct pp_reduce_rows rows;
    const void *tile_totals; /* unused for one tile */
    uint32_t index_bytes;
};

/* A team of threads for each row, which is one tile. */
struct pp_reduce_teams_arguments {
    struct pp_typed_output out; /* for an arg-reduce, either output may be absent */
    void *index_out;
    struct pp_reduce_rows rows;
    uint32_t index_bytes;
    uint32_t team_shift; /* a team has 2^this threads, each with PP_TEAM_COLUMNS of the order's */
};

/* A thread for each 16 items of `in`. The levels above those follow one another from `levels`. */
struct pp_reduce_tree_arguments {
    void *levels;
    struct pp_typed_input in;
    pp_u64 count;
};

/* A thread for each segment. */
struct pp_reduce_segments_arguments {
    struct pp_typed_output out;
    struct pp_typed_input in;
    const void *levels;
    const void *offsets;
    pp_u64 count, segments;
    uint32_t offset_bytes;
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_reduce_tiles_kernel(struct pp_monoid monoid);
PP_EXTERN_C const void *pp_reduce_locate_kernel(struct pp_monoid monoid);
PP_EXTERN_C const void *pp_reduce_teams_kernel(struct pp_monoid monoid, bool to_index);
PP_EXTERN_C const void *pp_reduce_tree_kernel(struct pp_monoid monoid);
PP_EXTERN_C const void *pp_reduce_segments_kernel(struct pp_monoid monoid);

#endif
