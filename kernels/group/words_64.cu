// Group-by of any keys.
#include "kernels/group/steps.cuh"

const void *pp_group_kernel_64(pp_group_step step)
{
    return pp::group::kernel_of<pp::u64>(step);
}
