// Finding the heads. Keys, wide flags and offsets first become a bitmap with a bit for each item.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/flags.cuh"
#include "kernels/block/keys.cuh"
#include "kernels/scan/segmented/segmented.h"
#include "lib/items/offsets.h"

namespace pp::segmented
{

// A key is a head if it differs from the one before, and a flag if it differs from 0. Each warp
// makes 32 words. The key before is read again, from the cache.
template <class Bits>
__global__ void __launch_bounds__(PP_MARK_THREADS) mark_changes(const pp_mark_arguments arguments)
{
    using C = KeyCode<Bits>;
    const u64 count = resolve(arguments.count), first = (grid_thread() - lane()) * WARP;
    if (first >= count)
        return;
    const Bits *keys = static_cast<const Bits *>(arguments.heads.array) + first;
    const int last = int(min(count - first, u64(WARP * WARP))) - 1, lowest = first ? -1 : 0;
    const bool are_flags = sizeof(Bits) == 4 && arguments.heads.source == PP_HEAD_FLAGS;

    u32 word = 0;
#pragma unroll 1
    for (u32 row = 0; row < WARP; row += PP_MARK_LOADS) {
        C own[PP_MARK_LOADS], before[PP_MARK_LOADS];
        unrolled<PP_MARK_LOADS>([&](int i) {
            const int at = min(int((row + i) * WARP + lane()), last);
            own[i] = keys[at];
            before[i] = are_flags ? C() : C(keys[max(at - 1, lowest)]);
        });
        with_encoder<Bits>(arguments.order, true, [&](auto encode) {
            unrolled<PP_MARK_LOADS>([&](int i) {
                const u32 ballot = __ballot_sync(ALL_LANES, !(encode(own[i]) == encode(before[i])));
                word = lane() - row == i ? ballot : word;
            });
        });
    }
    if (int(lane() * WARP) <= last)
        arguments.bitmap[grid_thread()] = word;
}

// Neighbouring lanes that mark the same word share one atomic.
__global__ void __launch_bounds__(PP_MARK_THREADS) mark_offsets(const pp_mark_arguments arguments)
{
    const u64 count = arguments.count.limit;
    u64 head = count, end = count;
    if (grid_thread() < arguments.heads.segments) {
        head = pp_offset_at(&arguments.heads, grid_thread());
        end = pp_offset_at(&arguments.heads, grid_thread() + 1);
    }
    const u64 word = head < count ? head / WARP : ~u64(0);
    const u32 firsts = __ballot_sync(ALL_LANES, from_lane_below(word) != word);
    const u32 bits = warp_scan(
        1u << head % WARP, [](u32 a, u32 b) { return a | b; }, distance_from_head(firsts));
    if (head < count && (lane() == WARP - 1 || firsts >> lane() & 2))
        atomicOr(arguments.bitmap + word, bits);
    pp_check_segment(arguments.faults, grid_thread(), head, end, count);
}

template <u32 ITEMS>
PP_DEVICE u64 flag_bits(const u8 *flags, u64 left, bool wants_next)
{
    u64 bits = 0;
    if (left > ITEMS && reinterpret_cast<uintptr_t>(flags) % sizeof(uint4) == 0) {
        if (wants_next)
            bits = u64(flags[ITEMS] != 0) << ITEMS;
        unrolled<ITEMS / sizeof(uint4)>([&](int i) {
            bits |= nonzero_bytes(__ldg(reinterpret_cast<const uint4 *>(flags) + i))
                    << i * sizeof(uint4);
        });
        return bits;
    }
#pragma unroll(PP_SEGMENTED_FLAG_UNROLL)
    for (int i = int(min(left - 1, u64(ITEMS))); i >= 0; i--)
        bits = bits << 1 | (flags[i] != 0);
    return bits;
}

// Bit i tells whether item `first` + i is a head, for the thread's items and, if the scan needs it,
// the one after them. Bits past the `count` items are unspecified.
template <u32 ITEMS>
PP_DEVICE u64 head_bits(const pp_segmented_scan_arguments &arguments, u64 first, u64 count)
{
    const pp_heads &heads = arguments.heads;
    if (first >= count || heads.source == PP_NO_HEADS)
        return 0;
    if (arguments.bitmap) {
        const u32 *word = arguments.bitmap + first / WARP;
        const u64 next = (first | (WARP - 1)) + 1 < count ? word[1] : 0;
        return (next << WARP | word[0]) >> first % WARP;
    }
    if (heads.source == PP_HEAD_ROWS)
        return pp_row_heads(first, heads.length);
    return flag_bits<ITEMS>(static_cast<const u8 *>(heads.array) + first, count - first,
                            arguments.backward);
}

} // namespace pp::segmented
