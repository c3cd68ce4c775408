// The random stream. It reads nothing, and its arithmetic takes longer than its stores.
#include "kernels/block/dispatch.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/random/random.h"

namespace pp::random
{

__global__ void __launch_bounds__(PP_RANDOM_THREADS) generate(const pp_random_arguments arguments)
{
    using Tile = GroupTile<PP_RANDOM_THREADS, PP_RANDOM_THREAD_GROUPS, PP_RANDOM_GROUP_WORDS>;
    const u64 count = resolve(arguments.count);
    Tile::at(blockIdx.x, 0, count).store(arguments.out, [&](u64 position) {
        const u64 number = position / PP_RANDOM_GROUP_WORDS;
        Group<u32> group;
        pp_random_group(group.words, arguments.seed, pp_random_width(count),
                        u32(number / PP_RANDOM_ROW_GROUPS), u32(number % PP_RANDOM_ROW_GROUPS));
        return group;
    });
}

} // namespace pp::random

const void *pp_random_kernel(void)
{
    return pp::address_of(pp::random::generate);
}
