// The sort of 64-bit keys with values.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_pairs_64()
{
    using namespace pp::sort;
    return kernels<pp::u64, WITH_VALUES>();
}
