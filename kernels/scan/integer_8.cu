// The scans of 8-bit integers.
#include "kernels/scan/scan.cuh"

const void *pp_scan_integer_8(pp_operator op)
{
    return pp::scan::integer_kernel<pp::u8>(op);
}
