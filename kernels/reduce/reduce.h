/* The reductions' kernels, as the CUDA back end launches them. */
#ifndef PP_KERNELS_REDUCE_H
#define PP_KERNELS_REDUCE_H

#include "kernels/reduce/bracketing.h"
#include "kernels/reduce/tuning.h"
#include "kernels/scan/scan.h"
#include "lib/items/fault.h"

enum {
    PP_REDUCE_THREADS = PP_REDUCE_ROW_BYTES / PP_SCAN_GROUP_BYTES, /* each has a group of a row */
    PP_PYRAMID_BLOCK_LEVELS = 3 /* a block builds levels of 256, 16 and 1 totals */
};

/* How items in memory relate to the totals that kernels combine. Totals in the workspace have a
 * format too, so later passes use the same kernels as the first. */
struct pp_reduce_format {
    struct pp_order order; /* that of F32 for 16-bit floats */
    parprim_type type;
    uint32_t bytes;
    uint32_t sign;       /* the bit that a widening sum extends, or 0 */
    uint32_t empty_code; /* what MIN or MAX of no items gives: 0 unless that is to be finite */
};

struct pp_reduce_input {
    const void *items;
    struct pp_reduce_format format;
};

struct pp_reduce_output {
    void *items;
    struct pp_reduce_format format;
};

/* Block b writes the total of tile b. A lone block takes all the items, however many. */
struct pp_reduce_tiles_arguments {
    struct pp_reduce_output out;
    struct pp_reduce_input in;
    struct pp_reduce_input initial; /* may have no items */
    struct pp_count count;
    uint32_t count_shift; /* an item is the total of 2^this that `count` counts */
    uint32_t tile_items;
};

/* One block finds the first tile with the best total, and the first best item in that. */
struct pp_reduce_locate_arguments {
    struct pp_reduce_output value_out; /* either output may be absent */
    void *index_out;
    struct pp_reduce_input in;
    const void *tile_totals; /* unused for one tile */
    struct pp_count count;
    uint32_t tile_items;
    uint32_t index_bytes;
};

/* A thread for each whole unit of `in`. The levels above it follow one another from `levels`. */
struct pp_pyramid_arguments {
    void *levels;
    struct pp_reduce_input in;
    pp_u64 count;
};

/* A thread for each segment. */
struct pp_reduce_segments_arguments {
    struct pp_reduce_output out;
    struct pp_reduce_input in;
    const void *levels;
    const void *offsets;
    pp_u64 count, segments;
    uint32_t offset_bytes;
    struct pp_fault_sink faults;
};

/* What an instance is compiled for. MIN and MAX of floats combine integer codes. */
struct pp_reduce_instance {
    enum pp_operator op;
    unsigned total_bytes;
    bool rounds;
};

PP_EXTERN_C const void *pp_reduce_tiles_kernel(struct pp_reduce_instance instance);
PP_EXTERN_C const void *pp_reduce_locate_kernel(struct pp_reduce_instance instance);
PP_EXTERN_C const void *pp_pyramid_kernel(struct pp_reduce_instance instance);
PP_EXTERN_C const void *pp_reduce_segments_kernel(struct pp_reduce_instance instance);

#endif
