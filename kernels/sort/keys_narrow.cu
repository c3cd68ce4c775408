// The sorts of 8- and 16-bit keys alone.
#include "kernels/sort/kernels.cuh"

pp_sort_kernels pp_sort_keys_narrow(unsigned key_bytes)
{
    using namespace pp::sort;
    return key_bytes == 1 ? kernels<pp::u8, ALONE>() : kernels<pp::u16, ALONE>();
}
