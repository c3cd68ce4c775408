// Tables of 32-bit keys with 64-bit values.
#include "kernels/table/kernels.cuh"

pp_table_kernels pp_table_pairs_32_64()
{
    return pp::table::kernels<pp::u32, pp::u64>();
}
