// From a group's first row to its number, once the marks are ranked: a bit vector with a two-level
// rank index. A *sector* has the marks of 256 rows, and a *span* is a power of two of sectors.
#pragma once

#include "kernels/group/strip.cuh"

namespace pp::group
{

constexpr u32 SECTOR_ROWS = PP_GROUP_SECTOR_ROWS, SECTOR_BIT_WORDS = SECTOR_ROWS / 32;

struct alignas(16) Sector {
    u32 words[SECTOR_BIT_WORDS];
};

PP_DEVICE u64 sectors_of(const Arguments &arguments)
{
    return (resolve(arguments.count) + SECTOR_ROWS - 1) / SECTOR_ROWS;
}

PP_DEVICE Sector &marks_of(const Arguments &arguments, u64 sector)
{
    return reinterpret_cast<Sector *>(arguments.table.marks)[sector];
}

PP_DEVICE u64 marks_before_sector(const Arguments &arguments, u64 sector)
{
    return arguments.state->span_numbers[sector >> arguments.span_bits] +
           arguments.sector_numbers[sector] / 2;
}

PP_DEVICE u64 marks_before(const Arguments &arguments, u64 row)
{
    const Sector marks = marks_of(arguments, row / SECTOR_ROWS);
    u32 within = 0;
    unrolled<SECTOR_BIT_WORDS>([&](int i) {
        const int earlier_bits = max(int(row % SECTOR_ROWS) - 32 * i, 0);
        within += __popc(marks.words[i] & __funnelshift_lc(~0u, 0, earlier_bits));
    });
    return marks_before_sector(arguments, row / SECTOR_ROWS) + within;
}

// From one thread.
PP_DEVICE void report_groups(const Arguments &arguments, u64 groups)
{
    if (groups > arguments.max_groups)
        pp_note_fault(arguments.faults, PP_FAULT_GROUPS, arguments.max_groups);
    *arguments.data.count_out = groups > arguments.max_groups ? 0 : groups;
}

} // namespace pp::group
