/* An operator on a type, as the kernels of scans and reductions take it. */
#ifndef PP_CUDA_OPERATION_H
#define PP_CUDA_OPERATION_H

#include "kernels/block/formats.h"

/* For the kernels that combine totals of 4 or 8 bytes. */
struct pp_totals_formats {
    struct pp_monoid monoid;
    struct pp_item_format in, out, accumulator;
    struct pp_item_format total; /* in the workspace */
};

struct pp_totals_formats pp_totals_formats_of(parprim_type out, parprim_type in, parprim_op op,
                                              unsigned flags);

#endif
