// The sums and products of floats.
#include "kernels/scan/scan.cuh"

namespace pp::scan
{

template <parprim_type Type>
const void *float_kernel(pp_scan_operator op)
{
    return op == PP_SCAN_SUM ? address_of(scan_tiles<FloatOperator<Type, PP_SCAN_SUM>>)
                             : address_of(scan_tiles<FloatOperator<Type, PP_SCAN_PRODUCT>>);
}

} // namespace pp::scan

const void *pp_scan_float_kernel(parprim_type type, pp_scan_operator op)
{
    using pp::scan::float_kernel;
    return type == PARPRIM_F16    ? float_kernel<PARPRIM_F16>(op)
           : type == PARPRIM_BF16 ? float_kernel<PARPRIM_BF16>(op)
           : type == PARPRIM_F32  ? float_kernel<PARPRIM_F32>(op)
                                  : float_kernel<PARPRIM_F64>(op);
}
