/* The text kernels' tuning. None of it changes a result. */
#ifndef PP_KERNELS_TEXT_TUNING_H
#define PP_KERNELS_TEXT_TUNING_H

enum {
    PP_TEXT_THREADS = 256,
    /* The grid-stride loops have a grid that fills the GPU this many times. */
    PP_TEXT_WAVES = 4,
    /* The string sort's ties are sorted on chip in chunks of up to this many, a power of two. */
    PP_CHUNK_STRINGS = 1024,
    PP_CHUNK_THREADS = 512,
    /* Its sample is one string in so many, as far as a tile holds them. A prefix that is common to
     * much more than a chunk is then seldom missed. */
    PP_SAMPLE_SPACING = 1024,
    PP_SAMPLE_THREADS = 1024,
    PP_SAMPLE_ROUNDS = 16, /* how many of the sample's rounds the other strings can follow */
    /* A comparison that has gone this many bytes goes on in strides of so many windows. */
    PP_STRIDE_DEPTH = 32,
    PP_STRIDE_WINDOWS = 2,
    /* Each warp of a regrouping reads the aggregates of all earlier blocks. */
    PP_SUFFIX_MAX_BLOCKS = 1024
};

#endif
