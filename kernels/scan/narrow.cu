// The scans of 8- and 16-bit integers, and MIN and MAX of 16-bit floats.
#include "kernels/scan/scan.cuh"

const void *pp_scan_narrow_kernel(unsigned bytes, pp_scan_operator op)
{
    using namespace pp;
    return bytes == 1 ? scan::integer_kernel<u8>(op) : scan::integer_kernel<u16>(op);
}
