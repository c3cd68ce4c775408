// Group-by of keys of up to 4 bytes, in fewer than 2^32 rows.
#include "kernels/group/steps.cuh"

const void *pp_group_kernel_32(pp_group_step step)
{
    return pp::group::kernel_of<pp::u32>(step);
}
