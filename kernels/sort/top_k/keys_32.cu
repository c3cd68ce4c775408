// Top-k of 32-bit keys.
#include "kernels/sort/top_k/kernels.cuh"

pp_top_k_kernels pp_top_k_32(void)
{
    return pp::top_k::kernels<pp::u32>();
}
