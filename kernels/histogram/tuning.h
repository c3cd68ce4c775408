/* The histogram's tuning. None of it changes a result. */
#ifndef PP_KERNELS_HISTOGRAM_TUNING_H
#define PP_KERNELS_HISTOGRAM_TUNING_H

enum {
    /* Each block adds all its counters to the output, so blocks are few and large. */
    PP_HISTOGRAM_THREADS = 1024,
    PP_HISTOGRAM_THREAD_VECTORS = 4, /* 16-byte loads in flight */
    PP_HISTOGRAM_EDGE_UNROLL = 2,    /* of the loop that checks the edges */
    PP_HISTOGRAM_SHARED_BYTES = 48 * 1024,
    PP_HISTOGRAM_TREE_BYTES = 16 * 1024, /* the most of that which holds edges */
    PP_HISTOGRAM_MAX_COPIES = 32,        /* of a counter: one in each bank */
    PP_HISTOGRAM_CACHE_BITS = 12         /* 2^this slots of 8 bytes fit beside the tree */
};

#endif
