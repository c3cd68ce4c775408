/* The element-wise kernels, as the CUDA back end launches them: a block for each tile of vectors or
 * units. A vector has as many items as fill 16 bytes in the wider of the two arrays. */
#ifndef PP_KERNELS_ELEMENTWISE_H
#define PP_KERNELS_ELEMENTWISE_H

#include "kernels/block/units.h"
#include "kernels/elementwise/tuning.h"
#include "lib/items/numbers.h"

#include <parprim/base.h>

struct pp_elementwise_arguments {
    void *out;
    const void *in;
    void *borders; /* difference in place: the item before each tile; else NULL */
    struct pp_count count;
    pp_u64 value, step;
    struct pp_number out_type, in_type;
    struct pp_units units; /* only for reverse_units */
    uint32_t skew;         /* the items by which `out` is past the start of a vector */
    parprim_op op;
    bool scalar_first;
};

/* A fill of items of any width and alignment. Its vectors form rows that are each a whole number of
 * items, from the start of the cache line that holds `out`. */
struct pp_fill_arguments {
    unsigned char piece[PP_FILL_PIECE_BYTES] __attribute__((aligned(PP_VECTOR_BYTES)));
    unsigned char *out;
    struct pp_count count;
    pp_u64 row_vectors;
    uint32_t item_bytes;
    bool
        copies_first; /* the value is the item before `out`, which `count` includes; else `piece` */
};

enum { PP_FILL_LINE_BYTES = 128 };

/* The last two take any items. The others need aligned ones of 1, 2, 4 or 8 bytes. */
struct pp_elementwise_kernels {
    const void *sequence, *convert, *apply, *difference, *reverse;
    const void *save_borders; /* a thread for each tile */
    const void *fill_bytes, *reverse_units;
};

PP_EXTERN_C struct pp_elementwise_kernels pp_elementwise_kernels_for(unsigned out_bytes,
                                                                     unsigned in_bytes);

#endif
