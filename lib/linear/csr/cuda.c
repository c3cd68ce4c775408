/* The CSR product on the GPU: launches that cut the tiles, multiply them, and fix up their rows. */
#include "kernels/linear/csr/csr.h"
#include "lib/cuda/kernel.h"
#include "lib/linear/csr/csr.h"

struct strategy {
    struct pp_kernel split, multiply, fix_up;
};

static parprim_status run(const struct pp_csr_plan *plan, struct pp_csr_product *product,
                          void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const size_t tiles = product->tiles;
    PP_TRY(pp_kernel_launch(&strategy->split, pp_divide_up(tiles + 1, PP_CSR_SPLIT_THREADS),
                            product, stream));
    PP_TRY(pp_kernel_launch(&strategy->multiply, tiles, product, stream));
    if (tiles == 1)
        return PARPRIM_OK;
    return pp_kernel_launch(&strategy->fix_up, pp_divide_up(tiles, PP_CSR_THREADS), product,
                            stream);
}

parprim_status pp_cuda_plan_csr(struct pp_csr_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_check_gpu_count("max_rows", plan->max_rows));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;

    const struct pp_type_info *type = &pp_types[plan->type];
    plan->run = run;
    pp_describe(base, "CSR product of %s on the GPU: merge path, in tiles of %d entries and rows",
                type->name, PP_CSR_TILE_STEPS);

    const struct pp_csr_kernels kernels =
        pp_csr_kernels_for(type->bytes, type->is_float, (unsigned)pp_index_bytes(base));
    PP_TRY(pp_kernel_load(&strategy->split, base, kernels.split, PP_CSR_SPLIT_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->multiply, base, kernels.multiply, PP_CSR_THREADS, 0));
    return pp_kernel_load(&strategy->fix_up, base, kernels.fix_up, PP_CSR_THREADS, 0);
}
