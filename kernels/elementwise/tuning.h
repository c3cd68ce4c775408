/* The tuning of the element-wise calls. None of it changes a result. */
#ifndef PP_KERNELS_ELEMENTWISE_TUNING_H
#define PP_KERNELS_ELEMENTWISE_TUNING_H

enum {
    PP_ELEMENTWISE_THREADS = 256,
    PP_ELEMENTWISE_THREAD_VECTORS = 4, /* loads in flight */
    PP_ELEMENTWISE_TILE_VECTORS = PP_ELEMENTWISE_THREADS * PP_ELEMENTWISE_THREAD_VECTORS,
    PP_FILL_THREAD_ROWS = 8,   /* stores that pay for putting a vector together */
    PP_FILL_PIECE_BYTES = 2048 /* a kernel's arguments may take 4 KiB in all */
};

#endif
