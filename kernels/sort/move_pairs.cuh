// The move phase for pairs: a stable scatter, as in Onesweep. Reads and writes each item once.
#pragma once

#include "kernels/sort/classify.cuh"
#include "kernels/sort/digit_runs.cuh"
#include "kernels/sort/look_back.cuh"
#include "kernels/sort/pair_tile.cuh"
#include "kernels/sort/radix_rank.cuh"

namespace pp::sort
{

template <class I>
struct PairMover {
    using Key = typename I::Key;
    using C = typename I::C;
    static constexpr int COUNT = I::TILE_KEYS;
    using Layout = PaddedTile<COUNT>;

    struct Shared {
        PairTile<I> tile;
        PairTile<I> upcoming; // one that some block takes soon; prefetched if there are no values
        u32 warp_totals[WARP];
        DigitRuns runs;
    };

    const BlockWork &work;
    Shared &shared;
    const PairTile<I> &tile = shared.tile;
    const Layout layout{tile.count};

    PP_DEVICE void scatter() const
    {
        C keys[COUNT] = {};
        layout.load(keys, tile.keys_from);
        if (threadIdx.x == 0)
            await_ring_slot(work, tile.index);
        const Positions positions = stage_keys(keys);

        const u32 value_bytes = work.arguments.value_bytes;
        if (value_bytes == 0 && !tile.segment.sampled)
            return write_keys_alone();
        write_staged(tile.keys_to);
        if (value_bytes == 0)
            return;
        if (!tile.values.from || value_bytes < 4 || work.arguments.value_unit < value_bytes)
            write_values_by_sources(positions);
        else if (value_bytes == sizeof(u32))
            write_values<u32>(positions);
        else
            write_values<u64>(positions);
    }

    PP_DEVICE void copy() const
    {
        const Values values = tile.values;
        copy_run(tile.keys_to, tile.keys_from, tile.count);
        if (!values.from)
            for (u32 at = threadIdx.x; values.bytes && at < tile.count; at += blockDim.x)
                values.write_position(at, at);
        else if (work.arguments.value_unit == 1)
            copy_run(values.to, values.from, tile.count * values.bytes);
        else
            copy_run(values.to_as<u32>(), values.from_as<u32>(), tile.count * values.bytes / 4);
    }

  private:
    using Digits = PackedDigits<COUNT>;

    // Where each of a thread's items is staged; two to a register.
    struct Positions {
        u32 words[COUNT / 2];

        PP_DEVICE u32 operator()(int i) const
        {
            return half_of(words[i / 2], i % 2);
        }
    };

    template <class T>
    PP_DEVICE static T *staged()
    {
        return reinterpret_cast<T *>(dynamic_shared<char>() +
                                     blockDim.x * PP_SORT_COUNTER_BYTES_PER_THREAD);
    }

    // Converts four keys at a time, as the keys already fill half of the registers. Padding gets
    // the last digit, which ranks it behind all real keys.
    PP_DEVICE Digits digits_of(const C (&keys)[COUNT]) const
    {
        const Arguments &arguments = work.arguments;
        const Classifier<I> classify(arguments, tile.segment,
                                     Digit(tile.segment.shift, tile.segment.bits));
        Digits digits;
        unrolled<COUNT / 4>([&](int word) {
            C codes[4];
            unrolled<4>([&](int i) { codes[i] = keys[4 * word + i]; });
            I::to_codes(codes, arguments, PP_SORT_INPUT);
            digits.words[word] = classify(codes).words[0];
        });
        if (const int real = layout.left(); real <= int((layout.items - 1) * WARP))
            unrolled<COUNT>([&](int i) {
                if (i * int(WARP) >= real)
                    digits.set(i, DIGITS - 1);
            });
        return digits;
    }

    // The look-back comes last, which gives the earlier tiles time to publish their counts.
    PP_DEVICE Positions stage_keys(C (&keys)[COUNT]) const
    {
        const RadixRank<Layout> rank{dynamic_shared<u32>(), layout};
        const LookBack look_back{work, tile.segment, tile.index};
        Digits digits = digits_of(keys);
        rank.count(digits);
        const auto run = rank.scan(shared.warp_totals);
        if (owns_digit()) {
            const u32 count = run.count - (threadIdx.x == DIGITS - 1 ? layout.padding() : 0);
            shared.runs.set_bounds(run.start, count);
            look_back.publish_aggregate(count);
        }
        if (tile.values.from)
            prefetch(tile.values.from, tile.count * tile.values.bytes);

        // The positions are packed into the registers of keys that are already staged.
        forget_derived(digits.words);
        rank.place(digits, [&](int i, u32 position) {
            staged<Key>()[position] = keys[i];
            keys[i - i % 2] = i % 2 ? u32(keys[i - 1]) + (position << 16) : position;
        });
        Positions positions;
        unrolled<COUNT / 2>([&](int i) { positions.words[i] = keys[2 * i]; });
        if (work.arguments.value_bytes == 0 && threadIdx.x == blockDim.x - 1)
            shared.upcoming.describe(work, tile.index + gridDim.x);
        if (owns_digit())
            shared.runs.set_place(look_back.exclusive_prefix(shared.runs.count()) -
                                  tile.segment.begin);
        __syncthreads();
        if (threadIdx.x == 0)
            note_resolved(work, tile.index);
        return positions;
    }

    // For a sort by a bit range, without values. The keys are integers and a digit's run is short,
    // so computing each key's digit again is faster than writing run by run.
    PP_DEVICE void write_keys_alone() const
    {
        prefetch(shared.upcoming.keys_from, shared.upcoming.count);
        const Digit digit(tile.segment.shift, tile.segment.bits);
        const C flip = work.arguments.order.flip, mask = work.arguments.mask;
        Key *to = known_global(tile.keys_to);
#pragma unroll PP_SORT_KEY_WRITE_UNROLL
        for (u32 at = threadIdx.x; at < layout.count; at += blockDim.x) {
            const Key key = staged<Key>()[at];
            to[shared.runs.places[digit((key ^ flip) & mask)] + at] = key;
        }
    }

    template <class T>
    PP_DEVICE void write_staged(T *to) const
    {
        shared.runs.write(to, layout.count, [](int at) { return staged<T>()[at]; });
    }

    template <class T>
    PP_DEVICE void write_values(Positions positions) const
    {
        constexpr int BATCH = sizeof(T) == 8 ? COUNT / 2 : COUNT; // as many as fit in registers
        unrolled<COUNT / BATCH>([&](int batch) {
            T values[BATCH] = {};
            layout.load(values, tile.values.template from_as<T>(), batch * BATCH);
            if (batch == 0)
                __syncthreads(); // the keys are written
            forget_derived(positions.words);
            layout.template each<BATCH>(
                [&](int i, size_t) { staged<T>()[positions(i)] = values[i % BATCH]; },
                batch * BATCH);
        });
        __syncthreads();
        write_staged(tile.values.template to_as<T>());
    }

    // For positions, and for values that are narrow or misaligned, which are fetched byte by byte.
    PP_DEVICE void write_values_by_sources(Positions positions) const
    {
        u32 *sources = staged<u32>();
        __syncthreads();
        forget_derived(positions.words);
        layout.each([&](int i, size_t) { sources[positions(i)] = layout.first + i * WARP; });
        __syncthreads();

        const Values values = tile.values;
        const auto position_at = [&](int at) { return values.first_position + sources[at]; };
        if (values.from)
            shared.runs.each_part(layout.count, [&](u64 place, u32 begin, u32 end) {
                const u32 shift = __ffs(values.bytes) - 1;
                for (u32 byte = (begin << shift) + lane(); byte < end << shift; byte += WARP)
                    values.to[(place << shift) + byte] =
                        values
                            .from[(sources[byte >> shift] << shift) + (byte & (values.bytes - 1))];
            });
        else if (values.bytes == sizeof(u32))
            shared.runs.write(values.to_as<u32>(), layout.count, position_at);
        else
            shared.runs.write(values.to_as<u64>(), layout.count, position_at);
    }

    template <class T>
    PP_DEVICE static void copy_run(T *to, const T *from, u32 count)
    {
        constexpr int BATCH = PP_SORT_COPY_LOADS;
        to = known_global(to);
        u32 at = threadIdx.x;
#pragma unroll 1
        for (; at + (BATCH - 1) * blockDim.x < count; at += BATCH * blockDim.x) {
            T items[BATCH];
            unrolled<BATCH>([&](int i) { items[i] = __ldcs(from + at + i * blockDim.x); });
            unrolled<BATCH>([&](int i) { to[at + i * blockDim.x] = items[i]; });
        }
#pragma unroll 1
        for (; at < count; at += blockDim.x)
            to[at] = from[at];
    }
};

template <class I>
PP_DEVICE void move_pair_tiles(const BlockWork &work)
{
    __shared__ typename PairMover<I>::Shared shared;
    for (;;) {
        if (threadIdx.x == 0) {
            shared.tile.describe(work, take_tile(work));
            if (shared.tile.count && shared.tile.segment.move != PP_SORT_SCATTER) {
                await_ring_slot(work, shared.tile.index);
                note_resolved(work, shared.tile.index);
            }
        }
        __syncthreads();
        if (shared.tile.count == 0)
            return;
        if (shared.tile.segment.move == PP_SORT_SCATTER)
            PairMover<I>{work, shared}.scatter();
        else if (shared.tile.segment.move == PP_SORT_COPY)
            PairMover<I>{work, shared}.copy();
        __syncthreads();
    }
}

} // namespace pp::sort
