// Segmented reduce, as range queries on a reduction tree. CUB's gives each segment a block, so a
// few huge segments or many tiny ones leave the GPU idle. Here the tree's threads share the items
// evenly, and then a thread takes each segment. An item is read once for the tree, and again if it
// lies within 15 of its segment's ends.
#include "kernels/reduce/tree.cuh"
#include "lib/items/indices.h"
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
    const Range range = {pp_index_at(arguments.offsets, arguments.offset_bytes, segment),
                         pp_index_at(arguments.offsets, arguments.offset_bytes, segment + 1)};
    if (!pp_check_segment(arguments.faults, segment, range.begin, range.end, arguments.count))
        return;
    store_total<Op>(arguments.out, segment,
                    total_range<Op>(arguments.in, arguments.levels, arguments.count, range));
}

} // namespace pp::reduce

const void *pp_reduce_tree_kernel(pp_monoid monoid)
{
    using namespace pp::reduce;
    return pp::for_operator(monoid,
                            [](auto op) { return pp::address_of(build_tree<decltype(op)>); });
}

const void *pp_reduce_segments_kernel(pp_monoid monoid)
{
    using namespace pp::reduce;
    return pp::for_operator(monoid,
                            [](auto op) { return pp::address_of(reduce_segments<decltype(op)>); });
}
