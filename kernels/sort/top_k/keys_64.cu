// Top-k of 64-bit keys.
#include "kernels/sort/top_k/kernels.cuh"

pp_top_k_kernels pp_top_k_64(void)
{
    return pp::top_k::kernels<pp::u64>();
}
