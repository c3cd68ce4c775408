// The one kernel that runs the steps of multimaps and hashing, on any grid. A step reads and writes
// each of its items once; locating a query also reads two bucket starts and a few hashes.
#include "kernels/block/collectives.cuh"
#include "kernels/table/hash/steps.h"

namespace pp::hash
{

__global__ void __launch_bounds__(PP_HASH_THREADS) run_step(const pp_hash_arguments call)
{
    const u64 own = pp_run_step(&call, grid_thread(), pp_step_items(&call), grid_threads());
    const u64 matches = warp_inclusive_sum(own);
    if (lane() == WARP - 1 && matches)
        atomicAdd(&call.map.state->matches, matches);
}

} // namespace pp::hash

const void *pp_hash_kernel()
{
    return pp::address_of(pp::hash::run_step);
}
