// The scans of 32- and 64-bit integers, and MIN and MAX of floats that wide.
#include "kernels/scan/scan.cuh"

const void *pp_scan_wide_kernel(unsigned bytes, pp_scan_operator op)
{
    using namespace pp;
    return bytes == 4 ? scan::integer_kernel<u32>(op) : scan::integer_kernel<u64>(op);
}
