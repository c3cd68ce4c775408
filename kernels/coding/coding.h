/* The kernels of move-to-front and Huffman coding, as the CUDA back end launches them. */
#ifndef PP_KERNELS_CODING_H
#define PP_KERNELS_CODING_H

#include "kernels/coding/tree.h"
#include "kernels/coding/tuning.h"
#include "lib/items/interface.h"

enum { PP_CODING_THREADS = PP_SYMBOLS, PP_CODING_WARPS = PP_CODING_THREADS / 32 };

/* CARRY has a warp for each symbol; the other two have `blocks` blocks. */
enum pp_mtf_step { PP_MTF_FIND_LAST, PP_MTF_CARRY, PP_MTF_ENCODE, PP_MTF_STEPS };

/* A warp takes a chunk. A *time* numbers the input's bytes; within a block it fits 32 bits. */
struct pp_mtf_arguments {
    uint8_t *out;
    const uint8_t *in;
    struct pp_count count;
    uint32_t *chunk_times; /* [chunk][symbol]: last time in the block's earlier chunks, or 0 */
    pp_u64 *block_times;   /* [symbol][block]: its last time up to the block's end */
    uint32_t chunk_bytes, blocks;
};

/* MAKE_CODES has one block. The other two take any grid, but the same one. */
enum pp_huffman_step {
    PP_HUFFMAN_MAKE_CODES,
    PP_HUFFMAN_MEASURE,
    PP_HUFFMAN_PACK,
    PP_HUFFMAN_STEPS
};

struct pp_huffman_arguments {
    uint32_t *words_out;
    void *offsets_out;
    uint64_t *count_out;
    const uint64_t *histogram;
    const uint8_t *in;
    struct pp_count count;
    pp_u64 out_capacity;
    pp_u64 *codes;
    pp_u64 *range_words; /* the output words of each block's range of tiles */
    uint32_t index_bytes;
};

PP_EXTERN_C const void *pp_mtf_kernel(enum pp_mtf_step step);
PP_EXTERN_C const void *pp_huffman_kernel(enum pp_huffman_step step);

#endif
