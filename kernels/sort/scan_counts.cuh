// The scan phase: turns each segment's histogram into positions, chooses its move, and enqueues its
// pieces as buckets or next-level segments. A block per segment, a thread per digit; reads no keys.
#pragma once

#include "kernels/sort/classify.cuh"

namespace pp::sort
{

// The caller has set the piece's range and array, and in `varying` the bits that may differ in it.
PP_DEVICE void enqueue_segment(const BlockWork &work, Segment piece)
{
    pp_sort_queues &queues = *work.arguments.queues;
    const u32 level = work.level + 1;
    const u32 index = atomicAdd(&queues.segments[level], 1);
    piece.first_tile = atomicAdd(&queues.tiles[level], work.tiles_in(piece.count));
    if (!piece.counted) {
        piece.counter_row = 1 + index;
        piece.bits = PP_SORT_DIGIT_BITS;
        piece.bins = DIGITS;
        piece.shift = Digit::top(piece.varying, piece.bits).shift;
        piece.varying = 0; // the histogram phase finds them exactly
    }
    work.arguments.segments[level % 2][index] = piece;
}

PP_DEVICE u64 greatest_code(const u64 *splitters, u32 digit)
{
    return digit + 1 < DIGITS ? splitters[digit + 1] - 1 : ~u64(0);
}

// A piece whose splitters are consecutive codes holds one repeated key, and only needs copying.
PP_DEVICE void bound_by_splitters(Segment &piece, const BlockWork &work, const Segment &parent,
                                  u32 digit)
{
    const u64 *splitters = splitters_of(work.arguments, parent);
    const u64 greatest = greatest_code(splitters, digit);
    piece.some_code = piece.least_code = splitters[digit];
    piece.varying = parent.varying & low_bits(pp_bit_length(piece.least_code ^ greatest));
    piece.counted = piece.least_code == greatest;
    if (!piece.counted && work.level + 1 < PP_SORT_SAMPLED_LEVELS)
        piece.method = PP_SORT_BY_SPLITTERS;
}

PP_DEVICE void bound_by_bits(Segment &piece, const Segment &parent, u32 digit)
{
    piece.varying = parent.varying & low_bits(parent.shift);
    piece.some_code =
        (parent.some_code & ~(low_bits(parent.bits) << parent.shift)) | u64(digit) << parent.shift;
}

template <class I>
PP_DEVICE void enqueue_piece(const BlockWork &work, const Segment &parent, const u64 *starts,
                             u32 digit)
{
    Segment piece = {};
    piece.begin = starts[digit];
    piece.count = starts[digit + 1] - piece.begin;
    piece.array = parent.target;
    if (parent.method == PP_SORT_BY_SPLITTERS) {
        bound_by_splitters(piece, work, parent, digit);
        if (I::PAIRS && piece.counted && piece.array == PP_SORT_OUTPUT)
            return; // one repeated key, and already in place
    } else if (parent.method == PP_SORT_BY_BITS) {
        bound_by_bits(piece, parent, digit);
    } else {
        piece.varying = parent.varying;
        piece.guesses_digit = !parent.next_bits;
    }
    if (parent.next_bits) {
        piece.counted = true;
        piece.method = parent.method;
        piece.counter_row = parent.counter_row + 1 + digit;
        piece.bits = parent.next_bits;
        piece.shift = parent.shift - parent.next_bits;
    }
    enqueue_segment(work, piece);
}

// Small pieces are merged: a bucket is the widest aligned range of digits that fits on chip.
PP_DEVICE void enqueue_bucket(const Arguments &arguments, const Segment &parent, const u64 *starts,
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
        Bucket{starts[digit], count, parent.target}.enqueue(arguments);
}

// Fills buckets further than that, by taking as many pieces as fit. Splitters have no alignment to
// keep, and a local sort of 64-bit pairs has too few blocks to hide a half-empty one. From the
// whole block. Contains barriers.
PP_DEVICE void enqueue_full_buckets(const Arguments &arguments, const Segment &parent,
                                    const u64 *starts)
{
    __shared__ u16 next_first[DIGITS];
    const u32 digit = threadIdx.x;
    u32 end = digit; // of a bucket that begins at this digit
    if (owns_digit()) {
#pragma unroll 1
        for (u32 step = DIGITS; step > 0; step /= 2)
            if (end + step <= DIGITS && starts[end + step] - starts[digit] <= arguments.bucket_keys)
                end += step;
        next_first[digit] = max(end, digit + 1);
    }
    __syncthreads();
    u32 first = 0;
    while (owns_digit() && first < digit)
        first = next_first[first];
    if (first == digit && starts[end] > starts[digit])
        Bucket{starts[digit], u32(starts[end] - starts[digit]), parent.target}.enqueue(arguments);
    __syncthreads();
}

enum class Outcome {
    RECOUNT, // bits above the digit vary: count again
    SORTED,  // once it has moved
    IN_PIECES
};

// Moves alternate between scratch and output, and must end in the output. So the first goes to
// scratch, unless the segment expects to need only one and the sort is not in place.
template <class I>
PP_DEVICE Outcome choose_move(Segment &segment, bool may_stay, const Arguments &arguments)
{
    const auto choose = [&](pp_sort_move move, u32 target, Outcome outcome) {
        segment.move = move;
        segment.target = target;
        return outcome;
    };
    const u32 here = segment.array;
    const u32 other = here == PP_SORT_SCRATCH ? PP_SORT_OUTPUT : PP_SORT_SCRATCH;
    const u32 to_output =
        here == PP_SORT_INPUT && !arguments.in_place ? u32(PP_SORT_OUTPUT) : other;

    const bool by_bits = segment.method == PP_SORT_BY_BITS;
    if (by_bits && pp_bit_length(segment.varying) > segment.shift + segment.bits)
        return choose(PP_SORT_STAY, here, Outcome::RECOUNT);
    if (by_bits ? segment.varying & low_bits(segment.shift) : segment.varying)
        return may_stay ? choose(PP_SORT_STAY, here, Outcome::IN_PIECES)
                        : choose(PP_SORT_SCATTER,
                                 I::PAIRS && segment.mostly_frequent ? to_output : other,
                                 Outcome::IN_PIECES);
    if (!I::PAIRS)
        return choose(PP_SORT_FILL, PP_SORT_OUTPUT, Outcome::SORTED);
    if (!segment.varying)
        return choose(here == PP_SORT_OUTPUT ? PP_SORT_STAY : PP_SORT_COPY, PP_SORT_OUTPUT,
                      Outcome::SORTED);
    return choose(PP_SORT_SCATTER, to_output, Outcome::SORTED);
}

// Enqueues the whole segment for the next level: to count it by the right digit, or only to copy it
// to the output.
PP_DEVICE void enqueue_again(const BlockWork &work, const Segment &segment, Outcome outcome)
{
    Segment again = {};
    again.begin = segment.begin;
    again.count = segment.count;
    again.array = segment.target;
    again.counted = outcome != Outcome::RECOUNT;
    if (outcome == Outcome::RECOUNT)
        again.varying = segment.varying;
    enqueue_segment(work, again);
}

// Keys alone need not move if each piece is one frequent key, as the next level fills those in.
// From the whole block; may contain a barrier.
template <class I>
PP_DEVICE bool is_only_filled(const Arguments &arguments, const Segment &segment, u64 count)
{
    if (I::PAIRS || !I::MAY_SURVEY || segment.method != PP_SORT_BY_SPLITTERS)
        return false;
    const u64 *splitters = splitters_of(arguments, segment);
    return __syncthreads_and(count == 0 ||
                             (count > arguments.bucket_keys &&
                              splitters[threadIdx.x] == greatest_code(splitters, threadIdx.x)));
}

template <class I>
PP_DEVICE void scan_segment(const BlockWork &work, Segment &queued)
{
    __shared__ u64 starts[DIGITS + 1], warp_totals[WARP];
    const Arguments &arguments = work.arguments;
    const u32 digit = threadIdx.x;
    Segment segment = queued;
    const bool has_counts = owns_digit() && segment.bits > 0;

    const u64 count = has_counts ? in_row(arguments.counters, segment.counter_row) : 0;
    const u64 start = segment.begin + block_exclusive_sum(count, warp_totals);
    if (has_counts)
        starts[digit] = in_row(arguments.counters, segment.counter_row) = start;
    if (digit == 0)
        starts[DIGITS] = segment.begin + segment.count;
    const bool one_digit = __syncthreads_or(count == segment.count);
    const bool may_stay = one_digit || is_only_filled<I>(arguments, segment, count);

    const Outcome outcome = choose_move<I>(segment, may_stay, arguments);
    if (digit == 0) {
        queued.move = segment.move;
        queued.target = segment.target;
        const bool is_done = outcome == Outcome::SORTED && segment.target == PP_SORT_OUTPUT;
        if (!is_done && outcome != Outcome::IN_PIECES)
            enqueue_again(work, segment, outcome);
    }
    const bool fills_buckets =
        I::PAIRS && sizeof(typename I::Key) == 8 && segment.method == PP_SORT_BY_SPLITTERS;
    if (outcome == Outcome::IN_PIECES && fills_buckets)
        enqueue_full_buckets(arguments, segment, starts);
    if (!owns_digit())
        return;
    if (outcome == Outcome::IN_PIECES && count > arguments.bucket_keys)
        enqueue_piece<I>(work, segment, starts, digit);
    else if (outcome == Outcome::IN_PIECES && !fills_buckets)
        enqueue_bucket(arguments, segment, starts, digit);
}

template <class I>
PP_DEVICE void scan_segments(const BlockWork &work)
{
    if (I::HAS_LSD && work.level == 0 && work.segment(0).method == PP_SORT_BY_LSD) {
        work.arguments.queues->tiles[0] = 0; // the level has nothing to move
        return;
    }
    for (u32 index = work.block; index < work.segments(); index += work.blocks)
        scan_segment<I>(work, work.segment(index));
}

} // namespace pp::sort
