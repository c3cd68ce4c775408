/* The coders' tuning. None of it changes a result. */
#ifndef PP_KERNELS_CODING_TUNING_H
#define PP_KERNELS_CODING_TUNING_H

enum {
    /* More blocks hide more latency, but each of their warps has a starting list to sort. */
    PP_MTF_MULTIPROCESSOR_BLOCKS = 4,
    PP_MTF_MIN_CHUNK_BYTES = 1024,
    PP_MTF_LOADS_IN_FLIGHT = 8, /* while looking for last occurrences */
    PP_MTF_SORT_UNROLL = 2,

    PP_HUFFMAN_PACK_BLOCKS = 4,    /* on a multiprocessor: the register budget */
    PP_HUFFMAN_MEASURE_VECTORS = 2 /* 16-byte loads in flight */
};

#endif
