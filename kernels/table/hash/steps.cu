// The one kernel that runs the steps of id tables and hashing, on any grid. A step reads and writes
// each of its items once.
#include "kernels/block/thread.cuh"
#include "kernels/table/hash/steps.h"

namespace pp::hash
{

__global__ void __launch_bounds__(PP_HASH_THREADS) run_step(const pp_hash_arguments call)
{
    pp_run_step(&call, grid_thread(), pp_batch_count(&call), grid_threads());
}

} // namespace pp::hash

const void *pp_hash_kernel()
{
    return pp::address_of(pp::hash::run_step);
}
