// The sums and products of F32.
#include "kernels/scan/rows/array_sum.cuh"

const void *pp_scan_float_32(pp_operator op)
{
    return pp::scan::float_kernel<PARPRIM_F32>(op);
}

const void *pp_array_sum_kernel(bool backward)
{
    using pp::address_of, pp::scan::sum_array;
    return backward ? address_of(sum_array<true>) : address_of(sum_array<false>);
}
