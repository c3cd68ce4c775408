// Turns each segment's counts into positions, and lists its pieces as buckets or as segments of the
// next level. A block takes a segment, and a thread a digit. Reads no keys.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// `piece` has its place, and in `varying` the bits that may differ in it.
PP_DEVICE void list_segment(const Arguments &arguments, Segment piece)
{
    const u32 index = atomicAdd(&arguments.agenda->segments[arguments.level + 1], 1);
    piece.first_tile =
        atomicAdd(&arguments.agenda->tiles[arguments.level + 1], tiles_in(arguments, piece.count));
    if (!piece.counted) {
        piece.counter_row = 1 + index;
        piece.bits = PP_SORT_DIGIT_BITS;
        piece.shift = Digit::top(piece.varying, piece.bits).shift;
        piece.varying = 0; // the count finds them exactly
    }
    arguments.next_segments[index] = piece;
}

PP_DEVICE Segment piece_of(const Segment &parent, u32 digit, u64 begin, u64 count, u32 array)
{
    Segment piece = {};
    piece.begin = begin;
    piece.count = count;
    piece.array = array;
    piece.varying = parent.varying & low_bits(parent.shift);
    if (parent.next_bits) {
        piece.counted = true;
        piece.counter_row = parent.counter_row + 1 + digit;
        piece.bits = parent.next_bits;
        piece.shift = parent.shift - parent.next_bits;
        piece.some_code = (parent.some_code & ~(low_bits(parent.bits) << parent.shift)) |
                          u64(digit) << parent.shift;
    }
    return piece;
}

// Small pieces are merged: a bucket is the widest aligned run of digits whose keys fit on chip.
PP_DEVICE void list_bucket(const Arguments &arguments, const u64 *starts, u32 digit, u32 array)
{
    u32 width = 1;
    for (u32 wider = 2; wider <= DIGITS; wider *= 2) {
        const u32 first = digit & -wider;
        if (starts[first + wider] - starts[first] <= arguments.bucket_keys)
            width = wider;
    }
    if (digit % width != 0)
        return;
    const u32 count = starts[digit + width] - starts[digit];
    if (count > 0)
        arguments.buckets[atomicAdd(&arguments.agenda->buckets, 1)] = {starts[digit], count, array};
}

PP_DEVICE void divide(const Arguments &arguments, Segment &listed)
{
    __shared__ u64 starts[DIGITS + 1], warp_totals[WARP];
    const Segment segment = listed;
    const u32 digit = threadIdx.x;
    u64 &counter = counters_of(arguments, segment.counter_row)[digit];

    const u64 count = counter;
    const u64 start = segment.begin + block_exclusive_sum(count, warp_totals);
    starts[digit] = counter = start;
    if (digit == 0)
        starts[DIGITS] = segment.begin + segment.count;
    const bool one_digit = __syncthreads_or(count == segment.count);

    const bool misjudged = bit_length(segment.varying) > segment.shift + segment.bits;
    const pp_sort_move move = misjudged                                      ? PP_SORT_STAY
                              : !(segment.varying & low_bits(segment.shift)) ? PP_SORT_FILL
                              : one_digit                                    ? PP_SORT_STAY
                                                                             : PP_SORT_SCATTER;
    const u32 array = move == PP_SORT_STAY ? segment.array : other_array(segment.array);
    if (digit == 0)
        listed.move = move;

    if (misjudged) {
        Segment again = {segment.begin, segment.count, segment.varying};
        again.array = array;
        if (digit == 0)
            list_segment(arguments, again);
    } else if (move != PP_SORT_FILL) {
        if (count > arguments.bucket_keys)
            list_segment(arguments, piece_of(segment, digit, start, count, array));
        else
            list_bucket(arguments, starts, digit, array);
    }
}

static __global__ void __launch_bounds__(DIGITS) divide_segments(const Arguments arguments)
{
    const u32 segments = arguments.agenda->segments[arguments.level];
    for (u32 index = blockIdx.x; index < segments; index += gridDim.x)
        divide(arguments, arguments.segments[index]);
}

} // namespace pp::sort
