// Turns each segment's counts into positions, chooses its move, and lists its pieces as buckets or
// as segments of the next level. A block takes a segment, and a thread a digit. Reads no keys.
#pragma once

#include "kernels/sort/classify.cuh"

namespace pp::sort
{

// `piece` has its place, and in `varying` the bits that may differ in it.
PP_DEVICE void list_segment(const Share &share, Segment piece)
{
    pp_sort_agenda &agenda = *share.arguments.agenda;
    const u32 level = share.level + 1;
    const u32 index = atomicAdd(&agenda.segments[level], 1);
    piece.first_tile = atomicAdd(&agenda.tiles[level], share.tiles_in(piece.count));
    if (!piece.counted) {
        piece.counter_row = 1 + index;
        piece.bits = PP_SORT_DIGIT_BITS;
        piece.shift = piece.sampled ? 0 : Digit::top(piece.varying, piece.bits).shift;
        piece.varying = 0; // the count finds them exactly
    }
    share.arguments.segments[level % 2][index] = piece;
}

PP_DEVICE u64 least_code_of(const Arguments &arguments, const Segment &segment, u32 digit)
{
    return segment.sampled ? splitters_of(arguments, segment)[digit] : 0;
}

// Between equal neighbours a piece holds one code, and only has to reach the output.
PP_DEVICE void bound_by_splitters(Segment &piece, const Share &share, const Segment &parent,
                                  u32 digit)
{
    const u64 *splitters = splitters_of(share.arguments, parent);
    const u64 greatest = digit + 1 < DIGITS ? splitters[digit + 1] - 1 : ~u64(0);
    piece.some_code = piece.least_code = splitters[digit];
    piece.varying = parent.varying & low_bits(bit_length(piece.least_code ^ greatest));
    piece.counted = piece.least_code == greatest;
    piece.sampled = !piece.counted && share.level + 1 < PP_SORT_SAMPLED_LEVELS;
}

PP_DEVICE void bound_by_bits(Segment &piece, const Segment &parent, u32 digit)
{
    piece.varying = parent.varying & low_bits(parent.shift);
    if (parent.next_bits) {
        piece.counted = true;
        piece.counter_row = parent.counter_row + 1 + digit;
        piece.bits = parent.next_bits;
        piece.shift = parent.shift - parent.next_bits;
        piece.some_code = (parent.some_code & ~(low_bits(parent.bits) << parent.shift)) |
                          u64(digit) << parent.shift;
    }
}

PP_DEVICE void list_piece(const Share &share, const Segment &parent, const u64 *starts, u32 digit)
{
    Segment piece = {};
    piece.begin = starts[digit];
    piece.count = starts[digit + 1] - piece.begin;
    piece.array = parent.target;
    if (parent.sampled)
        bound_by_splitters(piece, share, parent, digit);
    else
        bound_by_bits(piece, parent, digit);
    list_segment(share, piece);
}

// Small pieces are merged: a bucket is the widest aligned run of digits whose keys fit on chip.
PP_DEVICE void list_bucket(const Arguments &arguments, const Segment &parent, const u64 *starts,
                           u32 digit)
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
        Bucket{starts[digit], count, parent.target, least_code_of(arguments, parent, digit)}.list(
            arguments);
}

enum class Outlook {
    MISJUDGED,  // bits above the digit vary: count again
    SORTED,     // once it has moved
    BYTES_LEFT, // from the bottom
    IN_PIECES
};

PP_DEVICE u32 above_digit(const Segment &segment)
{
    return segment.varying & ~low_bits(segment.shift + segment.bits);
}

PP_DEVICE u32 nonzero_bytes(u32 word)
{
    return __popc(__vsetne4(word, 0));
}

// In place, the input is the output. A segment leaves the input for the scratch array, unless it
// expects an odd number of moves to be all that it needs.
template <class I>
PP_DEVICE Outlook choose_move(Segment &segment, bool one_digit, const Arguments &arguments)
{
    const auto choose = [&](pp_sort_move move, u32 target, Outlook outlook) {
        segment.move = move;
        segment.target = target;
        return outlook;
    };
    const u32 here = segment.array;
    const u32 other = here == PP_SORT_SCRATCH ? PP_SORT_OUTPUT : PP_SORT_SCRATCH;
    const u32 homeward = here == PP_SORT_INPUT && !arguments.in_place ? u32(PP_SORT_OUTPUT) : other;

    if (I::MAY_GO_FROM_BOTTOM && segment.from_bottom) {
        const u32 later_moves = nonzero_bytes(above_digit(segment) >> segment.shift);
        const Outlook outlook = later_moves ? Outlook::BYTES_LEFT : Outlook::SORTED;
        return one_digit ? choose(PP_SORT_STAY, here, outlook)
                         : choose(PP_SORT_SCATTER, later_moves % 2 ? other : homeward, outlook);
    }
    if (!segment.sampled && bit_length(segment.varying) > segment.shift + segment.bits)
        return choose(PP_SORT_STAY, here, Outlook::MISJUDGED);
    if (segment.sampled ? segment.varying : segment.varying & low_bits(segment.shift))
        return one_digit
                   ? choose(PP_SORT_STAY, here, Outlook::IN_PIECES)
                   : choose(PP_SORT_SCATTER, I::PAIRS && segment.mostly_common ? homeward : other,
                            Outlook::IN_PIECES);
    if (!I::PAIRS)
        return choose(PP_SORT_FILL, PP_SORT_OUTPUT, Outlook::SORTED);
    if (!segment.varying)
        return choose(here == PP_SORT_OUTPUT ? PP_SORT_STAY : PP_SORT_COPY, PP_SORT_OUTPUT,
                      Outlook::SORTED);
    return choose(PP_SORT_SCATTER, homeward, Outlook::SORTED);
}

// Lists the whole segment again: to count it by the right digit, to move it by its next byte, or
// only to copy it to the output.
PP_DEVICE void list_again(const Share &share, const Segment &segment, Outlook outlook)
{
    Segment again = {};
    again.begin = segment.begin;
    again.count = segment.count;
    again.array = segment.target;
    again.counted = outlook != Outlook::MISJUDGED;
    if (outlook == Outlook::MISJUDGED)
        again.varying = segment.varying;
    if (outlook == Outlook::BYTES_LEFT) {
        again.from_bottom = true;
        again.varying = above_digit(segment);
        const u32 digits_on = (__ffs(again.varying) - 1 - segment.shift) / PP_SORT_DIGIT_BITS;
        again.counter_row = segment.counter_row + digits_on;
        again.shift = segment.shift + digits_on * PP_SORT_DIGIT_BITS;
        again.bits = PP_SORT_DIGIT_BITS;
    }
    list_segment(share, again);
}

template <class I>
PP_DEVICE void divide(const Share &share, Segment &listed)
{
    __shared__ u64 starts[DIGITS + 1], warp_totals[WARP];
    const Arguments &arguments = share.arguments;
    const u32 digit = threadIdx.x;
    Segment segment = listed;
    const bool has_counts = owns_digit() && segment.bits > 0;

    const u64 count = has_counts ? in_row(arguments.counters, segment.counter_row) : 0;
    const u64 start = segment.begin + block_exclusive_sum(count, warp_totals);
    if (has_counts)
        starts[digit] = in_row(arguments.counters, segment.counter_row) = start;
    if (digit == 0)
        starts[DIGITS] = segment.begin + segment.count;
    const bool one_digit = __syncthreads_or(count == segment.count);

    const Outlook outlook = choose_move<I>(segment, one_digit, arguments);
    if (digit == 0) {
        listed.move = segment.move;
        listed.target = segment.target;
        const bool home = outlook == Outlook::SORTED && segment.target == PP_SORT_OUTPUT;
        if (!home && outlook != Outlook::IN_PIECES)
            list_again(share, segment, outlook);
    }
    if (!owns_digit())
        return;
    if (outlook == Outlook::IN_PIECES && count > arguments.bucket_keys)
        list_piece(share, segment, starts, digit);
    else if (outlook == Outlook::IN_PIECES)
        list_bucket(arguments, segment, starts, digit);
}

template <class I>
PP_DEVICE void divide_segments(const Share &share)
{
    for (u32 index = share.block; index < share.segments(); index += share.blocks)
        divide<I>(share, share.segment(index));
}

} // namespace pp::sort
