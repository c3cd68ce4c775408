// The LSD sort of an array: one count of all its digits, and a stable move for each that varies.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Each digit is counted in a row of its own.
PP_DEVICE void start_lsd(Segment &root, const Arguments &arguments)
{
    root.method = PP_SORT_BY_LSD;
    root.shift = __ffsll(arguments.mask) - 1;
    root.bins = digits_in(pp_bit_length(arguments.mask) - root.shift) * DIGITS;
}

// Moves alternate between scratch and output, and end in the output. So a sort needs one at least,
// and in place an even number; passes whose digit is constant make up for that, as copies.
template <class I>
PP_DEVICE Segment plan_lsd_pass(const Arguments &arguments, const Segment &root, u32 number)
{
    u32 varying = 0; // this and `moving` have a bit for each pass
    unrolled<PP_SORT_MAX_LSD_PASSES>(
        [&](int i) { varying |= (byte_of(u32(root.varying) >> root.shift, i) != 0) << i; });
    u32 moving = varying;
    while (!moving || (arguments.in_place && __popc(moving) % 2))
        moving |= moving + 1;

    const u32 later = __popc(moving >> number >> 1),
              shift = root.shift + number * PP_SORT_DIGIT_BITS;
    const bool is_first = !(moving & low_bits(number));
    Segment pass = {};
    pass.count = moving >> number & 1 ? root.count : 0;
    pass.method = PP_SORT_BY_LSD;
    pass.counter_row = PP_SORT_MAX_LSD_PASSES + number;
    pass.shift = shift % 32;
    pass.bits = __popc(u8(arguments.mask >> shift));
    pass.target = later % 2 ? PP_SORT_SCRATCH : PP_SORT_OUTPUT;
    pass.array = is_first ? PP_SORT_INPUT : later % 2 ? PP_SORT_OUTPUT : PP_SORT_SCRATCH;
    pass.move = I::PAIRS && !(varying >> number & 1) ? PP_SORT_COPY : PP_SORT_SCATTER;
    pass.is_last_pass = !later;
    return pass;
}

// If the array takes an LSD sort, every block plans the pass and scans its counts, which is quicker
// than a launch for that. From the whole block. Contains a barrier.
template <class I>
PP_DEVICE void begin_lsd_pass(const BlockWork &work)
{
    __shared__ u64 warp_totals[WARP];
    LsdPass &pass = lsd_pass();
    const Arguments &arguments = work.arguments;
    const Segment &root = arguments.segments[0][0];
    const u64 count = owns_digit() ? in_row(arguments.counters, work.level) : 0;
    if (threadIdx.x == blockDim.x - WARP - 1) {
        const Segment held = root;
        pass.is_under_way = arguments.queues->segments[0] > 0 && held.method == PP_SORT_BY_LSD;
        pass.segment = plan_lsd_pass<I>(arguments, held, work.level);
        pass.tiles = work.tiles_in(pass.segment.count);
    }
    const u64 start = block_exclusive_sum(count, warp_totals);
    if (pass.is_under_way && owns_digit())
        in_row(arguments.counters, pass.segment.counter_row) = start;
}

} // namespace pp::sort
