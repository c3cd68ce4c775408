// Moves a tile of pairs to their digits' places, keeping their order. Reads and writes each once.
// The count has already told every tile its places, so it waits for no other.
#pragma once

#include "kernels/sort/classify.cuh"
#include "kernels/sort/stable_rank.cuh"

namespace pp::sort
{

template <class I>
struct PairMover {
    using Key = typename I::Key;
    using C = typename I::C;
    static constexpr int COUNT = I::TILE_KEYS;
    using Layout = WarpStriped<COUNT>;

    struct Shared {
        u32 warp_totals[WARP];
        u64 places[DIGITS]; // of each digit in the target, less its start in the tile
    };

    const Share &share;
    const Segment &segment;
    Shared &shared;

    PP_DEVICE void move(u32 tile) const
    {
        if (segment.move == PP_SORT_SCATTER)
            scatter(tile);
        else if (segment.move == PP_SORT_COPY)
            copy(Tile(share.arguments, segment, tile));
    }

  private:
    using Digits = PackedDigits<COUNT>;

    PP_DEVICE Digits digits_of(const C (&keys)[COUNT], const Classifier<I> &classify) const
    {
        C codes[COUNT];
        unrolled<COUNT>([&](int i) { codes[i] = keys[i]; });
        I::to_codes(codes, share.arguments, segment.array);
        return classify(codes);
    }

    // Where each of a thread's items is staged; two to a register.
    struct Positions {
        u32 words[(COUNT + 1) / 2] = {};

        PP_DEVICE void set(int i, u32 position)
        {
            words[i / 2] += position << i % 2 * 16;
        }

        PP_DEVICE u32 operator()(int i) const
        {
            return half_of(words[i / 2], i % 2);
        }
    };

    template <class T>
    PP_DEVICE static T *staged()
    {
        return reinterpret_cast<T *>(dynamic_shared<char>() +
                                     blockDim.x * PP_SORT_TALLY_BYTES_PER_THREAD);
    }

    PP_DEVICE u64 place_of_digit(Tile tile, u32 index) const
    {
        const Arguments &arguments = share.arguments;
        const u32 run = index / share.run_tiles();
        const bool first_run = segment.first_tile >= run * share.run_tiles();
        const u64 run_place = first_run ? in_row(arguments.counters, segment.counter_row)
                                        : in_row(arguments.run_counters, run - 1);
        return run_place + (index == segment.first_tile ? 0 : tile_offset(arguments, tile.begin));
    }

    PP_DEVICE void scatter(u32 index) const
    {
        const Arguments &arguments = share.arguments;
        const Tile tile(arguments, segment, index);
        const Layout layout(tile.count);
        const u32 *values = I::values(arguments, segment.array, tile.begin);
        prefetch(values, tile.count * arguments.value_words);

        const Key *from = I::keys(arguments, segment.array) + tile.begin;
        C keys[COUNT] = {};
        layout.each([&](int i, size_t position) { keys[i] = __ldcs(from + position); });
        const u64 place = owns_digit() ? place_of_digit(tile, index) : 0;
        const Classifier<I> classify(arguments, segment, Digit(segment.shift, PP_SORT_DIGIT_BITS));

        const Positions positions = stage_keys(keys, digits_of(keys, classify), layout, place);
        const Digits digits = write_keys(layout, classify);
        for (u32 word = 0; word < arguments.value_words; word++)
            move_words(values + word, I::values(arguments, segment.target, 0) + word, layout,
                       positions, digits);
    }

    PP_DEVICE Positions stage_keys(const C (&keys)[COUNT], Digits digits, const Layout &layout,
                                   u64 place) const
    {
        Positions positions;
        const StableRank<COUNT> rank{dynamic_shared<u32>(), layout};
        rank.count(digits);
        const u32 start = rank.lay_out(shared.warp_totals);
        if (owns_digit())
            shared.places[threadIdx.x] = place - start;
        forget_derived(digits.words);
        rank.place(digits, [&](int i, u32 position) {
            positions.set(i, position);
            staged<Key>()[position] = keys[i];
        });
        __syncthreads();
        return positions;
    }

    // Returns the digits of the positions that this thread writes.
    PP_DEVICE Digits write_keys(const Layout &layout, const Classifier<I> &classify) const
    {
        C keys[COUNT];
        unrolled<COUNT>([&](int i) { keys[i] = staged<Key>()[layout.first + i * WARP]; });
        const Digits digits = digits_of(keys, classify);
        Key *to = I::keys(share.arguments, segment.target);
        layout.each([&](int i, size_t at) { to[shared.places[digits(i)] + at] = keys[i]; });
        return digits;
    }

    // Moves one 4-byte word of each value.
    PP_DEVICE void move_words(const u32 *from, u32 *to, const Layout &layout, Positions positions,
                              Digits digits) const
    {
        u32 stride = share.arguments.value_words;
        u32 words[COUNT] = {};
        forget_derived(stride);
        layout.each([&](int i, size_t at) { words[i] = __ldcs(from + u32(at) * stride); });
        __syncthreads();
        forget_derived(positions.words);
        layout.each([&](int i, size_t) { staged<u32>()[positions(i)] = words[i]; });
        __syncthreads();
        forget_derived(digits.words);
        layout.each([&](int i, size_t at) {
            to[(shared.places[digits(i)] + at) * stride] = staged<u32>()[at];
        });
    }

    PP_DEVICE void copy(Tile tile) const
    {
        const Arguments &arguments = share.arguments;
        const u32 *from = I::values(arguments, segment.array, tile.begin);
        u32 *to = I::values(arguments, PP_SORT_OUTPUT, tile.begin);
        copy_run(I::keys(arguments, PP_SORT_OUTPUT) + tile.begin,
                 I::keys(arguments, segment.array) + tile.begin, tile.count);
        for (u32 part = 0; part < arguments.value_words; part++)
            copy_run(to + part * tile.count, from + part * tile.count, tile.count);
    }

    template <class T>
    PP_DEVICE static void copy_run(T *to, const T *from, u32 count)
    {
        const Layout layout(count);
        T items[COUNT] = {};
        layout.each([&](int i, size_t at) { items[i] = __ldcs(from + at); });
        layout.each([&](int i, size_t at) { to[at] = items[i]; });
    }
};

} // namespace pp::sort
