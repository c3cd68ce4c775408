// The random stream. It reads nothing, and its arithmetic takes longer than its stores.
#include "kernels/block/vector_tile.cuh"
#include "kernels/random/random.h"

namespace pp::random
{

__global__ void __launch_bounds__(PP_RANDOM_THREADS) generate(const pp_random_arguments arguments)
{
    using Tile = VectorTile<PP_RANDOM_THREADS, PP_RANDOM_THREAD_VECTORS, PP_RANDOM_GROUP_WORDS>;
    const u64 count = resolve(arguments.count);
    Tile(int64_t(blockIdx.x) * Tile::ITEMS, count).generate(arguments.out, [&](u64 position) {
        const u64 number = position / PP_RANDOM_GROUP_WORDS;
        Vector<u32> vector;
        pp_random_group(vector.words, arguments.seed, pp_random_width(count),
                        u32(number / PP_RANDOM_ROW_GROUPS), u32(number % PP_RANDOM_ROW_GROUPS));
        return vector;
    });
}

} // namespace pp::random

const void *pp_random_kernel(void)
{
    return pp::address_of(pp::random::generate);
}
