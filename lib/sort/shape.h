/* The runs of items that a call works on: one array, its segments, or rows. */
#ifndef PP_SORT_SHAPE_H
#define PP_SORT_SHAPE_H

#include <stddef.h>

enum pp_form { PP_ARRAY, PP_SEGMENTS, PP_ROWS };

/* An array, with or without segments, is one row. A back end never sees a length, or a number of
 * rows or segments, of 0, but a plan's count source may still lower the length of a plain array.
 * The exception is a sort of segments, which checks their offsets even if the length is 0. */
struct pp_shape {
    size_t length;
    size_t rows;

    /* NULL, or `segments` + 1 offsets on the device. They may be wrong in any way. */
    const void *offsets;
    size_t segments;
    size_t offset_bytes; /* 4 or 8 */

    /* If not 0, the keys are a multisplit's U32 bucket numbers, which must be below this. */
    size_t buckets;
};

#endif
