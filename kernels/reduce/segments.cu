// Segmented reduce. The pyramid's threads share the items evenly, and these the segments. An item
// is read once for the pyramid, and again if it lies outside its segment's whole units.
#include "kernels/block/indices.cuh"
#include "kernels/reduce/tree.cuh"
#include "lib/items/offsets.h"

namespace pp::reduce
{

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS)
    reduce_segments(const pp_reduce_segments_arguments arguments)
{
    const u64 segment = grid_thread();
    if (segment >= arguments.segments)
        return;
    const Range range = {load_index(arguments.offsets, arguments.offset_bytes, segment),
                         load_index(arguments.offsets, arguments.offset_bytes, segment + 1)};
    if (!pp_check_segment(arguments.faults, segment, range.begin, range.end, arguments.count))
        return;
    store_total<Op>(arguments.out, segment,
                    total_range<Op>(arguments.in, arguments.levels, arguments.count, range));
}

} // namespace pp::reduce

const void *pp_pyramid_kernel(pp_reduce_instance instance)
{
    using namespace pp::reduce;
    return kernel_of(instance, [](auto op) { return pp::address_of(build_pyramid<decltype(op)>); });
}

const void *pp_reduce_segments_kernel(pp_reduce_instance instance)
{
    using namespace pp::reduce;
    return kernel_of(instance,
                     [](auto op) { return pp::address_of(reduce_segments<decltype(op)>); });
}
