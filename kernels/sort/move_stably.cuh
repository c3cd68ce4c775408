// The stable move, for pairs and LSD passes: a scatter as in Onesweep. Reads and writes each item
// once.
//
// A tile of pairs fills a multiprocessor's shared memory, as each run that ends within a sector
// costs as much as 150 bytes. No other block then hides this one's waits. So blocks are persistent,
// look up their next tile during the look-back, and load its keys while they write.
#pragma once

#include "kernels/block/staged_tile.cuh"
#include "kernels/sort/classify.cuh"
#include "kernels/sort/digit_runs.cuh"
#include "kernels/sort/lsd.cuh"
#include "kernels/sort/radix_rank.cuh"
#include "kernels/sort/stable_tile.cuh"

namespace pp::sort
{

// A thread holds COUNT keys.
template <class I, int COUNT>
struct StableMover {
    using Key = typename I::Key;
    using C = typename I::C;
    using Layout = PaddedTile<COUNT>;

    const BlockWork &work;
    StableTiles<I> &shared;
    const StableTile<I> &tile;
    StableTile<I> &next;
    const Layout layout{tile.count};

    PP_DEVICE static void load(C (&keys)[COUNT], const StableTile<I> &tile)
    {
        Layout(tile.segment.move == PP_SORT_SCATTER ? tile.count : 0).load(keys, tile.keys_from);
    }

    // Takes this tile's keys, and leaves the next one's.
    PP_DEVICE void scatter(C (&keys)[COUNT]) const
    {
        if (I::PAIRS && work.arguments.prefetches_values && tile.values.from)
            prefetch(tile.values.from, tile.count * tile.values.bytes);
        if (takes_tiles() && !tile.may_publish)
            await_ring_slot(work, tile.index);

        // Count the digits, and publish the counts.
        const RadixRank<Layout> rank{dynamic_shared<u32>(), layout};
        const LookBack look_back{work, tile.segment, tile.index};
        Digits digits = digits_of(keys);
        rank.count(digits);
        const auto run = rank.scan(shared.warp_totals);
        const u32 count =
            run.count - (threadIdx.x == DIGITS - 1 ? layout.padded_count() - layout.count : 0);
        if (owns_digit()) {
            shared.runs.set_bounds(run.start, count);
            look_back.publish_aggregate(count);
        }
        const bool is_one_run = __syncthreads_or(count == layout.count);

        // Stage the items by digit. Narrow keys that are in order often need no ranking.
        forget_derived(digits.words);
        if (sizeof(Key) <= 2 && is_one_run)
            stage_keys(keys, [&](auto put) { layout.each(put); });
        else
            stage_keys(keys, [&](auto put) { rank.place(digits, put); });
        if (I::PAIRS)
            stage_other_values(keys);

        // Look back only now, which gave the earlier tiles time to publish.
        if (takes_tiles())
            next.describe(work, take_tile(work));
        if (owns_digit())
            shared.runs.set_place(look_back.exclusive_prefix(shared.runs.count()) -
                                  tile.segment.begin);
        if (I::PAIRS)
            await_copies();
        const u32 runs = __syncthreads_count(I::PAIRS && owns_digit() && shared.runs.count());
        if (takes_tiles())
            note_resolved(work, tile.index);

        load(keys, next);
        if constexpr (I::PAIRS)
            write_pairs(runs);
        else
            write_codes();
    }

    // For a tile that is copied, or stays.
    PP_DEVICE void pass_over() const
    {
        __syncthreads(); // nobody still reads `next`
        if (takes_tiles()) {
            await_ring_slot(work, tile.index);
            note_resolved(work, tile.index);
            next.describe(work, take_tile(work));
        }
        if (tile.segment.move == PP_SORT_COPY)
            tile.copy(work.arguments);
        __syncthreads();
    }

  private:
    using Digits = PackedDigits<COUNT>;

    PP_DEVICE static Key *staged_keys()
    {
        return reinterpret_cast<Key *>(dynamic_shared<u8>() +
                                       blockDim.x * PP_SORT_COUNTER_BYTES_PER_THREAD);
    }

    template <class T>
    PP_DEVICE T *staged_values() const
    {
        return reinterpret_cast<T *>(dynamic_shared<u8>() + work.arguments.staged_values_at);
    }

    // Keys alone become codes. Pairs stay as they are, and are converted one at a time, as they
    // already fill half of the registers. Padding gets the last digit, behind all real keys.
    PP_DEVICE Digits digits_of(C (&keys)[COUNT]) const
    {
        const Arguments &arguments = work.arguments;
        const Classifier<I> classify(tile.segment);
        Digits digits;
        if constexpr (I::PAIRS) {
            classify.load_tree(arguments, tile.segment);
            if (layout.has_any)
                digits = classify.of_pairs(keys, arguments);
        } else {
            I::to_codes(keys, arguments, tile.segment.array);
            unrolled<COUNT>([&](int i) { digits.set(i, classify.bits(keys[i])); });
        }
        if (layout.has_any && !layout.has(COUNT - 1)) {
            const int real = max(layout.left + int(WARP) - 1, 0) / WARP;
            unrolled<COUNT / 4>([&](int word) {
                digits.words[word] |= __funnelshift_lc(0, ~0u, 8 * max(real - 4 * word, 0));
            });
        }
        return digits;
    }

    // Each key's register then holds its position. Values travel to their places without
    // registers. Those of 4 bytes leave here in batches, as L1 holds too few for all at once.
    template <class Place>
    PP_DEVICE void stage_keys(C (&keys)[COUNT], Place place) const
    {
        constexpr int BATCH = COUNT % PP_SORT_VALUE_BATCH ? 4 : PP_SORT_VALUE_BATCH;
        const bool fetches =
            I::PAIRS && work.arguments.whole_value_bytes == sizeof(u32) && tile.values.from;
        u32 fetched = fetches ? layout.count : 0;
        const u32 *own = tile.values.template from_as<u32>() + layout.first;
        forget_derived(own);
        forget_derived(fetched);
        place([&](int item, u32 position) {
            staged_keys()[position] = keys[item];
            keys[item] = position;
            if (I::PAIRS && item % BATCH == BATCH - 1)
                unrolled<BATCH>([&](int back) {
                    const int i = item - back;
                    copy_async_if(u32(keys[i]) < fetched, staged_values<u32>() + u32(keys[i]),
                                  own + i * WARP);
                });
        });
    }

    // Narrow or misaligned values are fetched later, by their *sources*: their places in the tile.
    PP_DEVICE void stage_other_values(const C (&positions)[COUNT]) const
    {
        const auto stage_numbers = [&](auto first) {
            first += layout.first;
            forget_derived(first);
            layout.each([&](int i, u32) {
                staged_values<decltype(first)>()[u32(positions[i])] = first + i * WARP;
            });
        };
        const u32 bytes = work.arguments.whole_value_bytes;
        if (bytes == sizeof(u64) && tile.values.from) {
            const u64 *own = tile.values.template from_as<u64>() + layout.first;
            forget_derived(own);
            layout.each([&](int i, u32) {
                copy_async_if(u32(positions[i]) < layout.count,
                              staged_values<u64>() + u32(positions[i]), own + i * WARP);
            });
        } else if (bytes == sizeof(u64)) {
            stage_numbers(tile.values.first_position);
        } else if (bytes ? !tile.values.from : work.arguments.value_bytes) {
            stage_numbers(bytes ? u32(tile.values.first_position) : 0);
        }
    }

    // With no values a digit's run is short, so finding each key's digit again is faster than
    // writing run by run.
    PP_DEVICE void write_codes() const
    {
        const Digit digit(tile.segment.shift, tile.segment.bits);
        Key *to = known_global(tile.keys_to);
        const pp_order order = tile.segment.is_last_pass ? work.arguments.order : pp_order{};
        with_codec<Key>(order, [&](auto codec) {
#pragma unroll PP_SORT_KEY_WRITE_UNROLL
            for (u32 at = threadIdx.x; at < layout.count; at += blockDim.x) {
                const C code = staged_keys()[at];
                to[shared.runs.places[digit(code)] + at] = codec.decode(code);
            }
        });
    }

    PP_DEVICE void write_pairs(u32 runs) const
    {
        const Column<Key> keys{staged_keys(), known_global(tile.keys_to)};
        const auto write_with = [&](auto *values_to) {
            using T = std::remove_pointer_t<decltype(values_to)>;
            const Column<T> values{staged_values<T>(), known_global(values_to)};
            shared.runs.each_part(layout.count, runs,
                                  [&](DigitRuns::Part part) { part.write(keys, values); });
        };
        if (!work.arguments.whole_value_bytes)
            shared.runs.each_part(layout.count, runs, [&](DigitRuns::Part part) {
                part.write(keys);
                if (tile.values.bytes)
                    gather_bytes(part);
            });
        else if (work.arguments.whole_value_bytes == sizeof(u32))
            write_with(tile.values.template to_as<u32>());
        else
            write_with(tile.values.template to_as<u64>());
    }

    PP_DEVICE void gather_bytes(DigitRuns::Part part) const
    {
        const Values values = tile.values;
        const u32 shift = __ffs(values.bytes) - 1;
#pragma unroll 1
        for (u32 byte = (part.begin << shift) + lane(); byte < part.end << shift; byte += WARP) {
            const u32 source = staged_values<u32>()[byte >> shift],
                      part_of = byte & (values.bytes - 1);
            values.to[(part.place << shift) + byte] =
                values.from ? values.from[(source << shift) + part_of]
                            : u8((values.first_position + source) >> 8 * part_of);
        }
    }
};

// The thread that takes tiles brings the first.
template <class I, int COUNT>
PP_DEVICE void move_tiles_stably(const BlockWork &work, u32 first_tile)
{
    using Mover = StableMover<I, COUNT>;
    StableTiles<I> &shared = StableTiles<I>::held();
    if (takes_tiles())
        shared.tiles[0].describe(work, first_tile);
    if (I::PAIRS && I::MAY_SURVEY && work.owner_of(0).method == PP_SORT_BY_MODEL)
        Classifier<I>::load_model(work.arguments); // the level's other segments have it too
    __syncthreads();

    typename I::C keys[COUNT];
    Mover::load(keys, shared.tiles[0]);
    for (u32 turn = 0; shared.tiles[turn].count > 0; turn ^= 1) {
        const Mover mover{work, shared, shared.tiles[turn], shared.tiles[turn ^ 1]};
        if (!I::PAIRS || mover.tile.segment.move == PP_SORT_SCATTER) {
            mover.scatter(keys);
        } else {
            mover.pass_over();
            Mover::load(keys, mover.next);
        }
    }
}

} // namespace pp::sort
