// Select in one pass. A tile judges its items, posts how many it keeps, and lists their positions
// on chip while that count travels; then it gathers them into one run of the output.
//
// Flags are read once, and so are the sectors that hold kept items. Items that were judged by their
// value are read again while still in the caches.
#include "kernels/block/dispatch.cuh"
#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/block/prefetch.cuh"
#include "kernels/select/predicates.cuh"
#include "kernels/select/write.cuh"

namespace pp::selection
{

using scan::Turn;
using CountLookBack = scan::LookBack<scan::IntegerOperator<u64, PP_OP_SUM>>;
using HeadLookBack = scan::LookBack<scan::IntegerOperator<u64, PP_OP_GREATEST>>;

// The tiles in the order of their turns. They are cut from the first item in both directions, which
// keeps them aligned. No items make one empty tile, which writes the count.
struct Tiling {
    u64 count;
    u32 tile_items, tiles;
    bool backward;

    PP_DEVICE explicit Tiling(const pp_select_arguments &arguments)
        : count(resolve(arguments.count)), tile_items(arguments.tile_items), tiles(gridDim.x),
          backward(arguments.backward)
    {
        if (count < arguments.count.limit)
            tiles = count ? (count - 1) / tile_items + 1 : 1;
    }

    PP_DEVICE Tile tile(u32 turn) const
    {
        const u64 first = u64(backward ? tiles - 1 - turn : turn) * tile_items;
        return {first, u32(min(count - first, u64(tile_items)))};
    }

    PP_DEVICE u64 items_before(Tile tile) const
    {
        return backward ? count - tile.first - tile.size : tile.first;
    }
};

PP_DEVICE Turn take_turn(const pp_select_arguments &arguments, u32 tiles)
{
    if (gridDim.x == 1)
        return Turn();
    const Turn turn = scan::take_turn(arguments.board, tiles);
    if (arguments.keeps_run_heads && turn.tile == gridDim.x - 1)
        scan::wipe_idle_slot(scan::second_board(arguments.board), turn.stamp >> 2,
                             arguments.run_lengths_out ? tiles : 0);
    return turn;
}

PP_DEVICE void prefetch_ahead(const pp_select_arguments &arguments, const Tiling &tiling)
{
    const u32 turn = blockIdx.x + arguments.prefetch_tiles;
    if (turn >= tiling.tiles)
        return;
    const Tile tile = tiling.tile(turn);
    prefetch(static_cast<const char *>(arguments.judged) + tile.first * arguments.judged_bytes,
             tile.size * arguments.judged_bytes);
}

// The verdicts on a lane's row, and how they add up.
template <int Rows>
struct Tally {
    static constexpr u32 POSITIONS = THREADS * Rows;
    u32 verdicts;
    u32 kept_before; // in the tile's earlier rows
    u32 kept = 0;    // in the whole tile

    // Contains one barrier.
    PP_DEVICE Tally(u32 judged, Tile tile)
    {
        __shared__ u32 totals[WARP];
        const int left =
            lane() < Rows ? int(tile.size) - int(strip_begin<Rows>() + lane() * WARP) : 0;
        verdicts = left < int(WARP) ? judged & ((1u << max(left, 0)) - 1) : judged;
        kept_before = block_exclusive_sum(u32(__popc(verdicts)), totals);
        unrolled<THREADS / WARP>([&](int strip) { kept += totals[strip]; });
    }

    // Lists the kept positions and then all others, each in the order of the output. The lanes take
    // a row together, which spreads their stores over the banks, and none is left out, which spares
    // a branch.
    PP_DEVICE void list(u16 (&positions)[POSITIONS], bool backward) const
    {
        const int step = backward ? -1 : 1;
        const int first_kept = backward ? kept - 1 : 0;
        const int first_other = backward ? POSITIONS - 1 : kept;
#pragma unroll 8
        for (u32 row = 0; row < Rows; row++) {
            const int position = strip_begin<Rows>() + row * WARP + lane();
            const u32 votes = __shfl_sync(ALL_LANES, verdicts, row);
            const int rank =
                __shfl_sync(ALL_LANES, kept_before, row) + __popc(votes & lanes_below());
            const bool is_kept = votes & 1u << lane();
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

// A head ends the run before it, which may have begun any number of tiles back.
PP_DEVICE void write_run_lengths(const pp_select_arguments &arguments, const Tiling &tiling,
                                 Turn turn, const Listed &heads)
{
    void *const out = arguments.run_lengths_out;
    const u32 bytes = arguments.index_bytes;
    if (warp() == 0) {
        const pp_scan_board board = scan::second_board(arguments.board);
        const HeadLookBack look_back{board, turn};
        const u64 last_head = heads.count ? heads.first + heads.positions[heads.count - 1] : 0;
        if (gridDim.x > 1)
            look_back.post_total(last_head);
        const u64 earlier_head = look_back.tile_base(last_head);
        if (lane() == 0 && heads.count && heads.place)
            store_index(out, bytes, heads.place - 1,
                        heads.first + heads.positions[0] - earlier_head);
        if (lane() == 0 && turn.tile == tiling.tiles - 1 && tiling.count)
            store_index(out, bytes, heads.place + heads.count - 1,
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

template <class Judge, class Mover>
PP_DEVICE void select_tile(const pp_select_arguments &arguments)
{
    __shared__ Turn turn;
    __shared__ u64 tile_base;
    __shared__ u16 positions[THREADS * Judge::ROWS];

    const Tiling tiling(arguments);
    if (threadIdx.x == 0)
        turn = take_turn(arguments, tiling.tiles);
    prefetch_ahead(arguments, tiling);
    __syncthreads();
    if (turn.tile >= tiling.tiles)
        return;

    const Tile tile = tiling.tile(turn.tile);
    const Tally<Judge::ROWS> tally(Judge::verdicts(arguments, tile), tile);
    const CountLookBack look_back{arguments.board, turn};
    if (warp() == 0 && gridDim.x > 1)
        look_back.post_total(tally.kept);
    if (arguments.pass != PP_SELECT_COUNT)
        tally.list(positions, tiling.backward);
    if (warp() == 0) {
        const u64 base = look_back.tile_base(tally.kept);
        if (lane() == 0)
            tile_base = base;
        if (lane() == 0 && turn.tile == tiling.tiles - 1 && arguments.pass != PP_SELECT_PARTITION)
            *arguments.count_out = base + tally.kept;
    }
    if (arguments.pass == PP_SELECT_COUNT)
        return;
    __syncthreads();

    Listed listed{positions, tally.kept, tile.first, tile_base};
    if (!std::is_same_v<Judge, FlagJudge> && arguments.run_lengths_out)
        write_run_lengths(arguments, tiling, turn, listed);
#pragma unroll 1
    for (bool more = arguments.pass == PP_SELECT_PARTITION;; more = false) { // one copy of the code
        write_listed<Mover>(arguments, listed);
        if (!more)
            return;
        listed = {positions + tally.first_rejected(tile, tiling.backward), tile.size - tally.kept,
                  tile.first, *arguments.count_out + tiling.items_before(tile) - tile_base};
    }
}

// Given no budget of registers, this one takes few enough for a fifth block on sm_90.
__global__ void __launch_bounds__(THREADS) select_flagged(const pp_select_arguments arguments)
{
    select_tile<FlagJudge, AnyMover>(arguments);
}

template <class Bits>
__global__ void __launch_bounds__(THREADS, PP_SELECT_BLOCKS_PER_SM)
    select_typed(const pp_select_arguments arguments)
{
    select_tile<ItemJudge<Bits>, TypedMover<Bits>>(arguments);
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
