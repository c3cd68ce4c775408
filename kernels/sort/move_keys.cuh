// The move phase for keys alone. A scatter reads and writes each key once; a fill only writes it.
//
// Equal keys cannot be told apart, so the scatter need not be stable. Shared atomics rank the keys,
// and one global atomic for each digit reserves the tile's output, with no look-back.
#pragma once

#include "kernels/sort/classify.cuh"

namespace pp::sort
{

template <class I>
struct KeyMover {
    using Key = typename I::Key;
    using C = typename I::C;

    struct Shared {
        u32 histogram[DIGITS]; // counts, then positions within the tile
        u32 warp_totals[WARP];
        u64 places[DIGITS];
    };

    const BlockWork &work;
    const Segment &segment;
    Shared &shared;

    PP_DEVICE void move(u32 tile) const
    {
        if (segment.move == PP_SORT_SCATTER)
            scatter(Tile(work.arguments, segment, tile));
        else if (segment.move == PP_SORT_FILL)
            fill(Tile(work.arguments, segment, tile));
    }

  private:
    PP_DEVICE void scatter(Tile tile) const
    {
        const Arguments &arguments = work.arguments;
        const WarpStriped<I::TILE_KEYS> layout(tile.count);
        Key *staged = dynamic_shared<Key>();
        C codes[I::TILE_KEYS];

        I::load_stored(codes, layout, arguments, segment.array, tile.begin);
        I::to_codes(codes, arguments, segment.array);
        if (owns_digit())
            shared.histogram[threadIdx.x] = 0;
        __syncthreads();
        const Classifier<I> classify(segment);
        classify.load(arguments, segment);
        auto digits = classify(codes);
        layout.each([&](int i, size_t) { atomicAdd(&shared.histogram[digits(i)], 1); });
        __syncthreads();

        // Staging the tile hides the latency of the global atomic.
        const u32 count = owns_digit() ? shared.histogram[threadIdx.x] : 0;
        const u64 claimed =
            count ? atomicAdd(&in_row(arguments.counters, segment.counter_row), count) : 0;
        const u32 start = block_exclusive_sum(count, shared.warp_totals);
        if (owns_digit())
            shared.histogram[threadIdx.x] = start;
        __syncthreads();

        forget_derived(digits.words);
        layout.each(
            [&](int i, size_t) { staged[atomicAdd(&shared.histogram[digits(i)], 1)] = codes[i]; });
        if (owns_digit())
            shared.places[threadIdx.x] = claimed - start;
        __syncthreads();
        Key *target = I::keys(arguments, segment.target, segment.begin) - segment.begin;
        unrolled<I::TILE_KEYS>([&](int i) { codes[i] = staged[layout.first + i * WARP]; });
        digits = classify(codes);
        layout.each([&](int i, size_t at) { target[shared.places[digits(i)] + at] = codes[i]; });
    }

    PP_DEVICE void fill(Tile tile) const
    {
        const Arguments &arguments = work.arguments;
        const bool constant = !segment.varying;
        __syncthreads();
        if (owns_digit())
            shared.places[threadIdx.x] =
                constant ? ~u64(0) : in_row(arguments.counters, segment.counter_row);
        __syncthreads();

        const WarpStriped<I::TILE_KEYS> layout(tile.count);
        const u32 shift = segment.shift;
        const C constant_bits =
            segment.some_code & ~(constant ? 0 : low_bits(segment.bits) << shift);
        Key *out = I::keys(arguments, PP_SORT_OUTPUT, tile.begin) + layout.first;
        u64 run_end = 0;
        Key key = 0;
#pragma unroll 1
        for (int i = 0; i < I::TILE_KEYS && layout.has(i); i++) {
            const u64 index = tile.begin + layout.first + i * WARP;
            if (index >= run_end) {
                const u32 digit = digit_at(index);
                run_end = digit + 1 < DIGITS ? shared.places[digit + 1] : ~u64(0);
                with_codec<Key>(arguments.order, [&](auto codec) {
                    key = codec.decode(constant_bits | C(digit) << shift);
                });
            }
            out[i * WARP] = key;
        }
    }

    // The last digit whose keys start at or before `index`.
    PP_DEVICE u32 digit_at(u64 index) const
    {
        u32 digit = 0;
        for (u32 step = DIGITS / 2; step > 0; step /= 2)
            if (shared.places[digit + step] <= index)
                digit += step;
        return digit;
    }
};

} // namespace pp::sort
