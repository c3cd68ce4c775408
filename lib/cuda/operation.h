/* An operator on a type, as the kernels of scans and reductions take it. */
#ifndef PP_CUDA_OPERATION_H
#define PP_CUDA_OPERATION_H

#include "kernels/scan/scan.h"

struct pp_operation {
    enum pp_scan_operator op;
    struct pp_order order;
    uint64_t identity;
};

struct pp_operation pp_operation_of(parprim_type type, parprim_op op);

#endif
