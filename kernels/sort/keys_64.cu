// The sort of 64-bit keys alone.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_keys_64()
{
    using namespace pp::sort;
    return kernels<pp::u64, ALONE>();
}
