// Moves a tile of pairs to their digits' places, keeping their order. Reads and writes each once.
#pragma once

#include "kernels/sort/classify.cuh"
#include "kernels/sort/look_back.cuh"
#include "kernels/sort/runs.cuh"
#include "kernels/sort/stable_rank.cuh"
#include "kernels/sort/values.cuh"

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
        Runs runs;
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

    // Where each of a thread's items is staged; two to a register.
    struct Positions {
        u32 words[COUNT / 2] = {};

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

    PP_DEVICE void scatter(u32 index) const
    {
        const Arguments &arguments = share.arguments;
        const Tile tile(arguments, segment, index);
        const Layout layout = Layout::spread(tile.count);
        const Key *from = I::keys(arguments, segment.array, tile.begin);
        C keys[COUNT] = {};
        layout.each([&](int i, size_t at) { keys[i] = __ldcs(from + at); });

        Positions positions = stage_keys(keys, layout, index);
        shared.runs.write(I::keys(arguments, segment.target, segment.begin), staged<Key>(),
                          tile.count);
        each_value_plane<u64>(arguments, segment.target, segment.begin, segment.array,
                              Tile(arguments, segment, index).begin, [&](auto plane) {
                                  forget_derived(positions.words);
                                  move_plane(plane, layout, positions, tile.count);
                              });
    }

    // Four at a time, as the keys already fill half of the registers.
    PP_DEVICE Digits digits_of(const C (&keys)[COUNT]) const
    {
        const Arguments &arguments = share.arguments;
        const Classifier<I> classify(arguments, segment, Digit(segment.shift, segment.bits));
        Digits digits;
        unrolled<COUNT / 4>([&](int word) {
            C codes[4];
            unrolled<4>([&](int i) { codes[i] = keys[4 * word + i]; });
            I::to_codes(codes, arguments, segment.array);
            digits.words[word] = classify(codes).words[0];
        });
        return digits;
    }

    // The earlier tiles have the time of the placing to publish their counts.
    PP_DEVICE Positions stage_keys(const C (&keys)[COUNT], const Layout &layout, u32 index) const
    {
        const StableRank<COUNT> rank{dynamic_shared<u32>(), layout};
        const LookBack look_back{share, segment, index};
        Digits digits = digits_of(keys);
        rank.count(digits);
        const auto run = rank.lay_out(shared.warp_totals);
        if (owns_digit())
            look_back.publish_count(run.count);
        const Tile tile(share.arguments, segment, index);
        prefetch_values(share.arguments, segment.array, tile.begin, tile.count);

        Positions positions;
        forget_derived(digits.words);
        rank.place(digits, [&](int i, u32 position) {
            positions.set(i, position);
            staged<Key>()[position] = keys[i];
        });
        if (owns_digit())
            shared.runs.set(run.start, run.count, look_back.find_place(run.count) - segment.begin);
        __syncthreads();
        return positions;
    }

    template <class T>
    PP_DEVICE void move_plane(Plane<T> plane, const Layout &layout, const Positions &positions,
                              u32 count) const
    {
        constexpr int BATCH = sizeof(T) == 8 ? 8 : 16;
        unrolled<COUNT / BATCH>([&](int batch) {
            const auto each = [&](auto body) {
                unrolled<BATCH>([&](int i) {
                    if (layout.has(batch * BATCH + i))
                        body(i, batch * BATCH + i);
                });
            };
            T units[BATCH] = {};
            each([&](int i, int item) { units[i] = plane.read(layout.first + item * WARP); });
            if (batch == 0)
                __syncthreads(); // what was staged before is written
            each([&](int i, int item) { staged<T>()[positions(item)] = units[i]; });
        });
        __syncthreads();
        shared.runs.write(plane.to, staged<T>(), count, plane.stride);
    }

    PP_DEVICE void copy(Tile tile) const
    {
        const Arguments &arguments = share.arguments;
        copy_plane(Plane<Key>{I::keys(arguments, PP_SORT_OUTPUT, tile.begin),
                              I::keys(arguments, segment.array, tile.begin), 1},
                   tile.count);
        each_value_plane<u64>(arguments, PP_SORT_OUTPUT, tile.begin, segment.array, tile.begin,
                              [&](auto plane) { copy_plane(plane, tile.count); });
    }

    template <class T>
    PP_DEVICE static void copy_plane(Plane<T> plane, u32 count)
    {
        constexpr int BATCH = sizeof(T) == 8 ? 8 : 16;
#pragma unroll 1
        for (u32 first = threadIdx.x; first < count; first += BATCH * blockDim.x) {
            const auto each = [&](auto body) {
                unrolled<BATCH>([&](int i) {
                    if (first + i * blockDim.x < count)
                        body(i, first + i * blockDim.x);
                });
            };
            T units[BATCH] = {};
            each([&](int i, u32 at) { units[i] = plane.read(at); });
            each([&](int i, u32 at) { plane.write(at, units[i]); });
        }
    }
};

} // namespace pp::sort
