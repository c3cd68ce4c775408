/* The reductions' tuning. None of it changes a result. */
#ifndef PP_KERNELS_REDUCE_TUNING_H
#define PP_KERNELS_REDUCE_TUNING_H

enum {
    PP_REDUCE_BLOCKS_PER_SM = 4,    /* the register budget; a tighter one spills floats */
    PP_REDUCE_LOADS = 4,            /* of 16 bytes, in flight for each thread of a tile */
    PP_REDUCE_NARROW_LOADS = 2,     /* for 8- and 16-bit items, which take more code to unpack */
    PP_REDUCE_UNROLL = 4,           /* of loops that load single items */
    PP_REDUCE_EDGE_UNROLL = 2,      /* of those that serve only the ends of a range */
    PP_REDUCE_LOCATE_THREADS = 1024 /* one block searches alone, so it is as large as can be */
};

/* For rows. */
enum {
    PP_TEAM_BLOCKS_PER_SM = 6,           /* the register budget */
    PP_TEAM_THREAD_ITEMS = 32,           /* a team grows past a warp when its threads have these */
    PP_TEAM_ROW_ITEMS = 4096,            /* longer rows get a block for each tile */
    PP_TEAM_ROW_BYTES = 16 << 10,        /* likewise */
    PP_TEAM_SEARCH_BYTES = 256 << 10,    /* likewise, in an arg-reduce of many rows */
    PP_ROWS_SEARCH_TILE_BYTES = 32 << 10 /* the tiles of an arg-reduce */
};

#endif
