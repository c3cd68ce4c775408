// Top-k of 128-bit keys.
#include "kernels/sort/top_k/kernels.cuh"

pp_top_k_kernels pp_top_k_128(void)
{
    return pp::top_k::kernels<pp::u128>();
}
