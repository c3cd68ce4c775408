// Writes each first row as if it were alone in its group, by a stream compaction of the input. Only
// groups with more rows are then aggregated, and overwrite that. Scattering all groups from their
// buckets would be slow when most have one row.
#pragma once

#include "kernels/group/marks.cuh"

namespace pp::group
{

static_assert(DEPTH * WARP == SECTOR_ROWS);

// From a warp.
PP_DEVICE void write_sector(const Arguments &arguments, u64 sector)
{
    const pp_group_data &data = arguments.data;
    const Sector marks = marks_of(arguments, sector);
    const u64 begin = sector * SECTOR_ROWS, base = marks_before_sector(arguments, sector);
    u32 mask = 0, earlier = 0, places[DEPTH];
    unrolled<DEPTH>([&](int i) {
        mask |= (marks.words[i] >> lane() & 1) << i;
        places[i] = earlier + __popc(marks.words[i] & lanes_below());
        earlier += __popc(marks.words[i]);
    });

    u64 items[DEPTH];
    const auto store = [&](void *to, u32 bytes, u32 step) {
        const auto store_as = [&](auto *units) {
            units += base * step;
            for_rows<DEPTH>(mask, [&](int i) { units[places[i] * step] = items[i]; });
        };
        bytes == 4   ? store_as(static_cast<u32 *>(to))
        : bytes == 8 ? store_as(static_cast<u64 *>(to))
        : bytes == 2 ? store_as(static_cast<u16 *>(to))
                     : store_as(static_cast<u8 *>(to));
    };
#pragma unroll 1
    for (u32 p = 0; p < data.keys.part_count; p++)
        if (const pp_key_part &part = data.keys.parts[p]; part.out) {
            load_items(items, part.in, part.bytes, mask, InStrip{begin}, part.step);
            store(part.out, part.bytes, part.step);
        }
#pragma unroll 1
    for (u32 c = 0; c < data.column_count; c++) {
        const Column &column = data.columns[c];
        load_values(items, column.in, column.in_type.bytes, mask, begin);
        if (column.monoid.rounds || column.sign)
            unrolled<DEPTH>([&](int i) { items[i] = pp_lone_result(&column, items[i]); });
        store(column.out, column.out_type.bytes, 1);
    }
    if (data.firsts_out)
        for_rows<DEPTH>(mask, [&](int i) {
            pp_set_index(data.firsts_out, data.index_bytes, base + places[i],
                         begin + i * WARP + lane());
        });
    if (data.inverse_out)
        for_rows<DEPTH>(mask & lane_bits<DEPTH>(arguments.buckets.cold + begin / WARP, DEPTH),
                        [&](int i) {
                            pp_set_index(data.inverse_out, data.index_bytes,
                                         begin + i * WARP + lane(), base + places[i]);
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
    for (u64 first = warp() * gridDim.x + blockIdx.x; first < sectors; first += grid_threads()) {
        const u64 own = first + lane() * warps;
        for_each_row(__ballot_sync(ALL_LANES, own < sectors && arguments.sector_numbers[own] % 2),
                     [&](int i) { write_sector(arguments, first + i * warps); });
    }
}

} // namespace pp::group
