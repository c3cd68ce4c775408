// Which items of a tile are kept. Each warp tests its rows of 32 items, and its lane r gets the
// ballot mask of row r. Bits past the tile's end are unspecified.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/flags.cuh"
#include "kernels/block/keys.cuh"
#include "kernels/block/striped_tile.cuh"
#include "kernels/select/select.h"

namespace pp::selection
{

struct Tile {
    u64 first;
    u32 size;
};

template <int Rows>
PP_DEVICE u32 warp_begin()
{
    return warp() * Rows * WARP;
}

// A lane's item in each of `Count` rows, the first of which is at `begin` in the tile.
template <class Bits, int Count>
struct Column {
    KeyCode<Bits> items[Count];

    PP_DEVICE Column(const void *array, Tile tile, u32 begin)
    {
        WarpStriped<Count>(tile.size, begin)
            .load(items, static_cast<const Bits *>(array) + tile.first);
    }

    // Calls keeps(item) row by row, in all lanes. Lane `first_row` + r gets the ballot of row r,
    // and the other lanes keep their `mask`.
    template <class Keeps>
    PP_DEVICE u32 vote(Keeps keeps, u32 first_row = 0, u32 mask = 0) const
    {
        unrolled<Count>([&](int row) {
            const u32 row_mask = __ballot_sync(ALL_LANES, keeps(items[row]));
            mask = lane() - first_row == row ? row_mask : mask;
        });
        return mask;
    }
};

struct FlagPredicate {
    static constexpr int ROWS = WARP;

    PP_DEVICE static u32 ballot(const pp_select_arguments &arguments, Tile tile)
    {
        if (arguments.tested_bytes == 4)
            return row_by_row<u32>(arguments.tested, tile);
        const u8 *flags =
            static_cast<const u8 *>(arguments.tested) + tile.first + warp_begin<ROWS>();
        if (warp_begin<ROWS>() + ROWS * WARP > tile.size ||
            reinterpret_cast<uintptr_t>(flags) % sizeof(uint4))
            return row_by_row<u8>(arguments.tested, tile);
        const uint4 *row = reinterpret_cast<const uint4 *>(flags + lane() * WARP);
        return nonzero_bytes(__ldg(row)) | nonzero_bytes(__ldg(row + 1)) << 16;
    }

  private:
    template <class Flag>
    PP_DEVICE static u32 row_by_row(const void *flags, Tile tile)
    {
        u32 mask = 0;
#pragma unroll 1
        for (u32 row = 0; row < ROWS; row += PP_SELECT_FLAG_ROWS) {
            const Column<Flag, PP_SELECT_FLAG_ROWS> column(flags, tile,
                                                           warp_begin<ROWS>() + row * WARP);
            mask = column.vote([](u32 flag) { return flag != 0; }, row, mask);
        }
        return mask;
    }
};

template <class Bits>
struct ItemPredicate {
    using C = KeyCode<Bits>;
    static constexpr int ROWS = PP_SELECT_ROWS(sizeof(Bits));

    PP_DEVICE static u32 ballot(const pp_select_arguments &arguments, Tile tile)
    {
        const u32 begin = warp_begin<ROWS>();
        const bool opens_array = tile.first + begin == 0;
        C reference = from_words(arguments.value[0], arguments.value[1]);
        if (arguments.keeps_run_heads && !opens_array && begin < tile.size)
            reference = static_cast<const Bits *>(arguments.tested)[tile.first + begin - 1];
        Column<Bits, ROWS> column(arguments.tested, tile, begin);

        C infinity = from_words(arguments.order.infinity, 0);
        with_encoder<Bits>(arguments.order, true, [&](auto encode) {
            reference = encode(reference);
            infinity = encode(infinity);
            unrolled<ROWS>([&](int row) { column.items[row] = encode(column.items[row]); });
        });
        if (arguments.keeps_run_heads)
            return find_run_heads(column, reference) | (opens_array && lane() == 0);
        return column.vote([&](C code) {
            const bool less = code < reference, greater = reference < code, nan = infinity < code;
            return (less & arguments.keeps_less) | (!(less | greater) & arguments.keeps_equal) |
                   (greater & (nan ? arguments.keeps_nan : arguments.keeps_greater));
        });
    }

  private:
    PP_DEVICE static C from_words(u64 low, [[maybe_unused]] u64 high)
    {
        if constexpr (sizeof(Bits) == 16)
            return {low, high};
        else
            return C(low);
    }

    // The rotation also gives lane 0 the row's last code, which comes before its item of the next
    // row.
    PP_DEVICE static u32 find_run_heads(const Column<Bits, ROWS> &codes, C before_row)
    {
        return codes.vote([&](C code) {
            const C rotated = from_lane(code, (lane() + WARP - 1) % WARP);
            const C before = lane() ? rotated : before_row;
            before_row = rotated;
            return !(code == before);
        });
    }
};

} // namespace pp::selection
