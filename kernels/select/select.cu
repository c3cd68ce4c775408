// Single-pass stream compaction with decoupled look-back (Merrill and Garland, 2016).
//
// CUB's DeviceSelect holds a tile's items in registers and compacts them through shared memory.
// Here a tile holds only ballot masks, lists the kept positions while its count travels, and then
// gathers those items. So one kernel serves items of any width, and of flagged items only the
// sectors that hold kept ones are read. Items that were tested by value are read again while still
// in the caches.
#include "kernels/block/cub.cuh"
#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/select/predicates.cuh"
#include "kernels/select/write.cuh"

namespace pp::selection
{

// The ranks of a tile's kept items. Lane r of a warp stands for the warp's row r.
template <int Rows>
struct Ranks {
    static constexpr u32 POSITIONS = THREADS * Rows;
    u32 mask;        // of the row's kept items
    u32 kept_before; // in the tile's earlier rows
    u32 kept;        // in the whole tile

    // Contains one barrier.
    PP_DEVICE Ranks(u32 ballot, Tile tile)
    {
        using Scan = BlockScan<u32, THREADS>;
        __shared__ Scan::TempStorage storage;
        const int left =
            lane() < Rows ? int(tile.size) - int(warp_begin<Rows>() + lane() * WARP) : 0;
        mask = left < int(WARP) ? ballot & ((1u << max(left, 0)) - 1) : ballot;
        Scan(storage).ExclusiveSum(u32(__popc(mask)), kept_before, kept);
    }

    // Lists the kept positions and then all others, each in the order of the output. The lanes take
    // a row together, which spreads their stores over the banks, and none is left out, which spares
    // a branch.
    PP_DEVICE void list(u16 (&positions)[POSITIONS], bool backward) const
    {
        const int step = backward ? -1 : 1;
        const int first_kept = backward ? kept - 1 : 0;
        const int first_other = backward ? POSITIONS - 1 : kept;
#pragma unroll(PP_SELECT_LIST_UNROLL)
        for (u32 row = 0; row < Rows; row++) {
            const int position = warp_begin<Rows>() + row * WARP + lane();
            const u32 row_mask = from_lane(mask, row);
            const int rank = from_lane(kept_before, row) + __popc(row_mask & lanes_below());
            const bool is_kept = row_mask & 1u << lane();
            positions[(is_kept ? first_kept : first_other) +
                      step * (is_kept ? rank : position - rank)] = u16(position);
        }
    }

    // Going backward, the positions past the tile's end come before the rejected ones.
    PP_DEVICE u32 first_rejected(Tile tile, bool backward) const
    {
        return backward ? kept + POSITIONS - tile.size : kept;
    }
};

// A head ends the run before it, which may have begun any number of tiles back. So a second
// look-back finds the index of the last head before this tile.
PP_DEVICE void write_run_lengths(const pp_select_arguments &arguments, const Tiling &tiling,
                                 ClaimedTile claimed, const Listed &heads)
{
    void *const out = arguments.run_lengths_out;
    const u32 bytes = arguments.index_bytes;
    if (warp() == 0) {
        const LookBack<IntegerOperator<u64, PP_OP_GREATEST>> look_back{
            arguments.states, claimed, {}, 1};
        const u64 last_head = heads.count ? heads.first + heads.positions[heads.count - 1] : 0;
        look_back.publish(last_head);
        const u64 earlier_head = look_back.exclusive_prefix(last_head);
        if (lane() == 0 && heads.count && heads.place)
            pp_set_index(out, bytes, heads.place - 1,
                         heads.first + heads.positions[0] - earlier_head);
        if (lane() == 0 && claimed.index == tiling.tiles - 1 && tiling.count)
            pp_set_index(out, bytes, heads.place + heads.count - 1,
                         tiling.count - max(earlier_head, last_head));
    }
    if (heads.count)
        write_numbers(out, bytes, heads.place, heads.count - 1,
                      [&](int i) { return u32(heads.positions[i + 1] - heads.positions[i]); });
}

template <class Mover>
PP_DEVICE void write_listed(const pp_select_arguments &arguments, const Listed &listed)
{
    if (listed.count == 0)
        return;
    if (arguments.indices)
        write_numbers(arguments.out, arguments.index_bytes, listed.place, listed.count,
                      [&](int i) { return listed.first + listed.positions[i]; });
    else
        Mover::move(arguments, listed);
}

template <class Predicate, class Mover>
PP_DEVICE void select_tile(const pp_select_arguments &arguments)
{
    __shared__ u64 kept_earlier; // by the earlier tiles
    __shared__ u16 positions[THREADS * Predicate::ROWS];

    // Claim a tile.
    const Tiling tiling(resolve(arguments.count), arguments.tile_items, arguments.backward);
    const ClaimedTile &claimed =
        claim_tile(arguments.states, tiling, arguments.run_lengths_out ? 2 : 1, [&] {
            tiling.prefetch_ahead(arguments.tested, arguments.tested_bytes,
                                  arguments.prefetch_tiles);
        });
    if (claimed.index >= tiling.tiles)
        return;

    // Test and rank the items.
    const Tile tile{tiling.first(claimed.index), tiling.size(claimed.index)};
    const Ranks<Predicate::ROWS> ranks(Predicate::ballot(arguments, tile), tile);

    // Publish their count, list them while it travels, and look back.
    const LookBack<IntegerOperator<u64, PP_OP_SUM>> look_back{arguments.states, claimed};
    if (warp() == 0)
        look_back.publish(ranks.kept);
    if (arguments.pass != PP_SELECT_COUNT)
        ranks.list(positions, tiling.backward);
    if (warp() == 0) {
        const u64 prefix = look_back.exclusive_prefix(ranks.kept);
        if (lane() == 0)
            kept_earlier = prefix;
        if (lane() == 0 && claimed.index == tiling.tiles - 1 &&
            arguments.pass != PP_SELECT_PARTITION)
            *arguments.count_out = prefix + ranks.kept;
    }
    if (arguments.pass == PP_SELECT_COUNT)
        return;
    __syncthreads();

    // Gather the kept items, and in a partition then the rejected ones, by one copy of the code.
    Listed listed{positions, ranks.kept, tile.first, kept_earlier};
    if (!std::is_same_v<Predicate, FlagPredicate> && arguments.run_lengths_out)
        write_run_lengths(arguments, tiling, claimed, listed);
#pragma unroll 1
    for (bool more = arguments.pass == PP_SELECT_PARTITION;; more = false) {
        write_listed<Mover>(arguments, listed);
        if (!more)
            return;
        const u64 items_earlier =
            tiling.backward ? tiling.count - tile.first - tile.size : tile.first;
        listed = {positions + ranks.first_rejected(tile, tiling.backward), tile.size - ranks.kept,
                  tile.first, *arguments.count_out + items_earlier - kept_earlier};
    }
}

// Without a register budget this one takes few enough for a fifth block on sm_90.
__global__ void __launch_bounds__(THREADS) select_flagged(const pp_select_arguments arguments)
{
    select_tile<FlagPredicate, AnyMover>(arguments);
}

template <class Bits>
__global__ void __launch_bounds__(THREADS, PP_SELECT_BLOCKS_PER_SM)
    select_typed(const pp_select_arguments arguments)
{
    select_tile<ItemPredicate<Bits>, TypedMover<Bits>>(arguments);
}

} // namespace pp::selection

const void *pp_select_flagged_kernel(void)
{
    using namespace pp::selection;
    return pp::address_of(select_flagged);
}

const void *pp_select_typed_kernel(unsigned bytes)
{
    using namespace pp::selection;
    return pp::for_key_width(
        bytes, [](auto bits) { return pp::address_of(select_typed<decltype(bits)>); });
}
