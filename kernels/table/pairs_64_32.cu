// Tables of 64-bit keys with 32-bit values, or with none.
#include "kernels/table/kernels.cuh"

pp_table_kernels pp_table_pairs_64_32()
{
    return pp::table::kernels<pp::u64, pp::u32>();
}
