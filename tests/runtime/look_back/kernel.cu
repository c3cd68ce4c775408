#include "kernels/block/look_back.cuh"
#include "tests/runtime/look_back/kernel.h"

namespace pp
{

// It does not commute, and has state.
template <class Word>
struct Compose {
    struct Sum {
        Word a, b;
    };
    Word mask;

    PP_DEVICE Sum neutral() const
    {
        return {1, 0};
    }

    PP_DEVICE Sum operator()(Sum first, Sum second) const
    {
        return {Word(u64(first.a) * second.a & mask),
                Word((u64(first.b) * second.a + second.b) & mask)};
    }
};

template <class Word, bool Segmented>
__global__ void scan_maps(const affine_scan scan)
{
    using Map = typename Compose<Word>::Sum;
    const Tiling tiling(scan.tiles, 1, false);
    const ClaimedTile tile = claim_tile(scan.states, tiling, 1, [] {});
    if (tile.index >= tiling.tiles)
        return;
    const Map map = static_cast<const Map *>(scan.maps)[tile.index];
    const bool is_head = Segmented && scan.heads[tile.index];
    const LookBack<Compose<Word>, Segmented> look_back{scan.states, tile, {Word(scan.mask)}};
    look_back.publish(map, is_head);
    const Map prefix = look_back.exclusive_prefix(map, is_head);
    if (lane() == tile.index % WARP)
        static_cast<Map *>(scan.prefixes_out)[tile.index] = prefix;
}

template <class Word>
const void *kernel_for(bool segmented)
{
    return segmented ? address_of(scan_maps<Word, true>) : address_of(scan_maps<Word, false>);
}

} // namespace pp

const void *affine_scan_kernel(unsigned word_bytes, bool segmented)
{
    using namespace pp;
    return word_bytes == 2   ? kernel_for<u16>(segmented)
           : word_bytes == 4 ? kernel_for<u32>(segmented)
                             : kernel_for<u64>(segmented);
}
