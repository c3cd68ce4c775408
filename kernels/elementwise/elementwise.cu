// The module of the element-wise kernels: one for each width, or pair of widths. They are plain
// streaming loops. Unlike a transform in Thrust, each takes its type and operator at run time.
#include "kernels/elementwise/compute.cuh"
#include "kernels/elementwise/fill.cuh"
#include "kernels/elementwise/move.cuh"

pp_elementwise_kernels pp_elementwise_kernels_for(unsigned out_bytes, unsigned in_bytes)
{
    using namespace pp;
    using namespace pp::elementwise;
    return for_number_width(out_bytes, [=](auto out) {
        using Bits = decltype(out);
        return pp_elementwise_kernels{
            address_of(sequence<Bits>),
            for_number_width(in_bytes,
                             [](auto in) { return address_of(convert<Bits, decltype(in)>); }),
            address_of(apply<Bits>),
            address_of(difference<Bits>),
            address_of(reverse<Bits>),
            address_of(save_borders<Bits>),
            address_of(fill_bytes),
            address_of(reverse_units),
        };
    });
}
