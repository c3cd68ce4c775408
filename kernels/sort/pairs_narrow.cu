// The sorts of 8- and 16-bit keys with values.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_pairs_narrow(unsigned key_bytes)
{
    using namespace pp::sort;
    return key_bytes == 1 ? kernels<pp::u8, WITH_VALUES>() : kernels<pp::u16, WITH_VALUES>();
}
