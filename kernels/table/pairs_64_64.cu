// Tables of 64-bit keys with 64-bit values.
#include "kernels/table/kernels.cuh"

pp_table_kernels pp_table_pairs_64_64()
{
    return pp::table::kernels<pp::u64, pp::u64>();
}
