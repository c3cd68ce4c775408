// The scans of 32-bit integers, and MIN and MAX of floats that wide.
#include "kernels/scan/scan.cuh"

const void *pp_scan_integer_32(pp_operator op)
{
    return pp::scan::integer_kernel<pp::u32>(op);
}
