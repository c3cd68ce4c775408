// The sample sort of 16-bit keys.
#include "kernels/sort/sample_sort/kernels.cuh"

pp_sample_sort_kernels pp_sample_sort_16(void)
{
    return pp::sample_sort::kernels<pp::u16>();
}
