// The sums and products of F64.
#include "kernels/scan/rows/float_scan.cuh"

const void *pp_scan_float_64(pp_operator op)
{
    return pp::scan::float_kernel<PARPRIM_F64>(op);
}
