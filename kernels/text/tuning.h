/* The text kernels' tuning. None of it changes a result. */
#ifndef PP_KERNELS_TEXT_TUNING_H
#define PP_KERNELS_TEXT_TUNING_H

enum {
    PP_TEXT_THREADS = 256,
    /* The grid-stride loops have a grid that fills the GPU this many times. */
    PP_TEXT_WAVES = 4,
    /* A comparison that gets this many bytes deep goes on in strides of so many windows. On an
     * H100, 4 sorts lines of source code 21% faster, and short phrases 9% slower. */
    PP_STRIDE_DEPTH = 32,
    PP_STRIDE_WINDOWS = 2,
    /* Each warp of a regrouping reads the aggregates of all earlier blocks. */
    PP_SUFFIX_MAX_BLOCKS = 1024
};

#endif
