// The sort of 32-bit keys alone.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_keys_32()
{
    using namespace pp::sort;
    return kernels<pp::u32, ALONE>();
}
