// The sums and products of F16 and BF16.
#include "kernels/scan/rows/float_scan.cuh"

const void *pp_scan_float_16(parprim_type type, pp_operator op)
{
    using pp::scan::float_kernel;
    return type == PARPRIM_F16 ? float_kernel<PARPRIM_F16>(op) : float_kernel<PARPRIM_BF16>(op);
}
