// Writes each first row as if it were alone in its group, by a stream compaction of the input. Only
// groups with more rows are then aggregated, and overwrite that. Scattering all groups from their
// buckets would be slow when most have one row.
#pragma once

#include "kernels/group/marks.cuh"

namespace pp::group
{

static_assert(DEPTH * WARP == SECTOR_ROWS);

// Some rows of a strip that are firsts. Each has the number `base` + places[i].
struct FirstRows {
    u64 begin, base;
    u32 mask, places[DEPTH];

    // From a warp. marks(i) has a bit for each lane. Returns how many there are.
    template <class Marks>
    PP_DEVICE u32 find(Marks marks)
    {
        u32 earlier = mask = 0;
        unrolled<DEPTH>([&](int i) {
            const u32 bits = marks(i);
            mask |= (bits >> lane() & 1) << i;
            places[i] = earlier + __popc(bits & lanes_below());
            earlier += __popc(bits);
        });
        return earlier;
    }

    PP_DEVICE void store(void *to, const u64 (&items)[DEPTH], u32 bytes, u32 step = 1) const
    {
        const auto store_as = [&](auto *units) {
            units += base * step;
            for_rows<DEPTH>(mask, [&](int i) { units[places[i] * step] = items[i]; });
        };
        bytes == 4   ? store_as(static_cast<u32 *>(to))
        : bytes == 8 ? store_as(static_cast<u64 *>(to))
        : bytes == 2 ? store_as(static_cast<u16 *>(to))
                     : store_as(static_cast<u8 *>(to));
    }

    PP_DEVICE void write_keys_and_positions(const pp_group_data &data) const
    {
#pragma unroll 1
        for (u32 p = 0; p < data.keys.part_count; p++)
            if (const pp_key_part &part = data.keys.parts[p]; part.out) {
                u64 items[DEPTH];
                load_items(items, part.in, part.bytes, mask, InStrip{begin}, part.step);
                store(part.out, items, part.bytes, part.step);
            }
        if (data.firsts_out)
            for_rows<DEPTH>(mask, [&](int i) {
                pp_set_index(data.firsts_out, data.index_bytes, base + places[i],
                             begin + i * WARP + lane());
            });
    }
};

// From a warp.
PP_DEVICE void write_sector(const Arguments &arguments, u64 sector)
{
    const pp_group_data &data = arguments.data;
    const Sector marks = marks_of(arguments, sector);
    FirstRows rows = {sector * SECTOR_ROWS, marks_before_sector(arguments, sector), 0, {}};
    rows.find([&](int i) { return marks.words[i]; });
    rows.write_keys_and_positions(data);
#pragma unroll 1
    for (u32 c = 0; c < data.column_count; c++) {
        const Column &column = data.columns[c];
        u64 items[DEPTH];
        load_values(items, column.in, column.in_type.bytes, rows.mask, rows.begin);
        if (column.monoid.rounds || column.sign)
            unrolled<DEPTH>([&](int i) { items[i] = pp_lone_result(&column, items[i]); });
        rows.store(column.out, items, column.out_type.bytes);
    }
    if (data.inverse_out)
        for_rows<DEPTH>(
            rows.mask & lane_bits<DEPTH>(arguments.buckets.cold + rows.begin / WARP, DEPTH),
            [&](int i) {
                pp_set_index(data.inverse_out, data.index_bytes, rows.begin + i * WARP + lane(),
                             rows.base + rows.places[i]);
            });
}

// A warp looks at 32 sectors at once, as most may have no marks. They lie far apart, as those that
// do tend to lie together.
__global__ void __launch_bounds__(THREADS) write_firsts(const __grid_constant__ Arguments arguments)
{
    begin_kernel();
    if (!arguments.state->cold_rows || arguments.state->overflowed)
        return;
    const u64 sectors = sectors_of(arguments), warps = grid_threads() / WARP;
    for (u64 first = uniform_warp() * gridDim.x + blockIdx.x; first < sectors;
         first += grid_threads()) {
        const u64 own = first + lane() * warps;
        for_each_row(__ballot_sync(ALL_LANES, own < sectors && arguments.sector_numbers[own] % 2),
                     [&](int i) { write_sector(arguments, first + i * warps); });
    }
}

} // namespace pp::group
