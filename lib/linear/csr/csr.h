/* A CSR product's plan, as the back ends see it. */
#ifndef PP_LINEAR_CSR_CSR_H
#define PP_LINEAR_CSR_CSR_H

#include "kernels/linear/csr/merge_path.h"
#include "lib/core/plan.h"

/* The workspace is sized for the back end. */
struct pp_csr_plan {
    parprim_plan base;
    parprim_type type;
    size_t max_rows;

    /* Set by the back end. It never sees a product of no rows. */
    parprim_status (*run)(const struct pp_csr_plan *plan, struct pp_csr_product *product,
                          void *stream);
};

#endif
