// The scans of 16-bit integers, and MIN and MAX of floats that wide.
#include "kernels/scan/scan.cuh"

const void *pp_scan_integer_16(pp_operator op)
{
    return pp::scan::integer_kernel<pp::u16>(op);
}
