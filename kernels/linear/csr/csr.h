/* The CSR product's kernels, in the order of their launches. Each takes a struct pp_csr_product. */
#ifndef PP_KERNELS_LINEAR_CSR_CSR_H
#define PP_KERNELS_LINEAR_CSR_CSR_H

#include "kernels/linear/csr/merge_path.h"
#include "kernels/linear/csr/tuning.h"
#include "lib/items/interface.h"

struct pp_csr_kernels {
    const void *split;    /* a thread for each tile, and one more */
    const void *multiply; /* a block for each tile */
    const void *fix_up;   /* a thread for each tile */
};

PP_EXTERN_C struct pp_csr_kernels pp_csr_kernels_for(unsigned item_bytes, bool is_float,
                                                     unsigned index_bytes);

#endif
