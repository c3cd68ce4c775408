// The sort of 32-bit keys with values.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_pairs_32()
{
    using namespace pp::sort;
    return kernels<pp::u32, WITH_VALUES>();
}
