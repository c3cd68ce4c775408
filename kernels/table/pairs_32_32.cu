// Tables of 32-bit keys with 32-bit values, or with none.
#include "kernels/table/kernels.cuh"

pp_table_kernels pp_table_pairs_32_32()
{
    return pp::table::kernels<pp::u32, pp::u32>();
}
