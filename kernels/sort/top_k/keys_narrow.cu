// Top-k of 8-bit and 16-bit keys.
#include "kernels/sort/top_k/kernels.cuh"

pp_top_k_kernels pp_top_k_narrow(size_t key_bytes)
{
    return key_bytes == 1 ? pp::top_k::kernels<pp::u8>() : pp::top_k::kernels<pp::u16>();
}
