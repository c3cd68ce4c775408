// The sums and products of F32.
#include "kernels/scan/scan.cuh"

const void *pp_scan_float_32(pp_operator op)
{
    return pp::scan::float_kernel<PARPRIM_F32>(op);
}
