// The inverse BWT's element-wise steps, between its sort and its list ranking. Together they cost a
// node 15 bytes of streaming and one scattered store.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/text/inverse_bwt.h"
#include "kernels/text/tuning.h"

namespace pp::inverse_bwt
{

template <pp_inverse_step Step>
__global__ void __launch_bounds__(PP_TEXT_THREADS) visit_nodes(const pp_inverse_arguments state)
{
    const u32 count = u32(resolve(state.count));
#pragma unroll 1
    for (u64 node = grid_thread(); node < state.count.limit; node += grid_threads())
        pp_inverse_visit(&state, Step, count, u32(node));
}

} // namespace pp::inverse_bwt
