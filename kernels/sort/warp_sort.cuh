// A bitonic sort of short runs in registers, several to a warp. Reads and writes each item once.
//
// Each lane brings one run. The warp has SLOTS slots, HELD consecutive ones in each lane. Every run
// is padded to the same power of two of them, and the warp sorts as many at a time as fit.
#pragma once

#include "kernels/sort/values.cuh"

namespace pp::sort
{

template <class I>
struct WarpSorter {
    using Key = typename I::Key;
    using C = typename I::C;
    static constexpr u32 SLOTS = PP_SORT_SHORT_KEYS, HELD = SLOTS / WARP;
    using Result = std::conditional_t<I::PAIRS, u32, C>; // an input position, or a code

    const Arguments &arguments;
    Result (&results)[SLOTS]; // the warp's, in shared memory
    const u64 begin;          // of this lane's run
    const u32 count;          // which may be 0
    const u32 width_bits = pp_bit_length(warp_or(max(count, HELD) - 1));

    // From the whole warp.
    PP_DEVICE void sort() const
    {
        if (count) {
            prefetch_line(I::keys(arguments, PP_SORT_INPUT, begin));
            prefetch_line(I::keys(arguments, PP_SORT_INPUT, begin) + count - 1);
        }
#pragma unroll 1
        for (u32 first_run = 0; first_run < WARP; first_run += SLOTS >> width_bits) {
            const Slot first = slot_at(first_run, lane() * HELD);
            if (!__any_sync(ALL_LANES, first.exists()))
                continue;
            Items items = load(first);
            run_network(items);
            unrolled<HELD>([&](int i) {
                results[lane() * HELD + i] = I::PAIRS ? items.sources[i] : items.codes[i];
            });
            __syncwarp();
            write(first_run);
            __syncwarp();
        }
    }

  private:
    struct Slot {
        u64 run_begin;
        u32 run_count, place;

        PP_DEVICE bool exists(u32 ahead = 0) const
        {
            return place + ahead < run_count;
        }
    };

    struct Items {
        C codes[HELD];
        u32 sources[HELD];
    };

    PP_DEVICE Slot slot_at(u32 first_run, u32 slot) const
    {
        const u32 owner = first_run + (slot >> width_bits);
        return {__shfl_sync(ALL_LANES, begin, owner), __shfl_sync(ALL_LANES, count, owner),
                slot & ((1u << width_bits) - 1)};
    }

    // Empty slots get the greatest code, and stay last.
    PP_DEVICE Items load(Slot first) const
    {
        const Key *keys = I::keys(arguments, PP_SORT_INPUT, first.run_begin) + first.place;
        Items items;
        unrolled<HELD>([&](int i) { items.codes[i] = first.exists(i) ? keys[i] : 0; });
        I::to_codes(items.codes, arguments, PP_SORT_INPUT);
        unrolled<HELD>([&](int i) {
            items.codes[i] = first.exists(i) ? items.codes[i] : ~C(0);
            items.sources[i] = first.place + i;
        });
        return items;
    }

    // A bitonic network whose every exchange puts the lesser item first.
    PP_DEVICE void run_network(Items &items) const
    {
#pragma unroll
        for (u32 run = 1; run < SLOTS; run *= 2) {
            if (run >> width_bits)
                break;
#pragma unroll
            for (u32 distance = run; distance > 0; distance /= 2)
                items = exchange(items, distance, distance == run ? 2 * run - 1 : distance);
        }
    }

    // Compare-exchange of each slot s with slot s ^ partner: in registers, or else by a shuffle.
    PP_DEVICE static Items exchange(const Items &items, u32 distance, u32 partner)
    {
        const auto partners = [&](const auto &held, u32 i) {
            const auto value = held[i ^ partner % HELD];
            return partner < HELD ? value : __shfl_xor_sync(ALL_LANES, value, partner / HELD);
        };
        Items kept = items;
        unrolled<HELD>([&](int i) {
            const bool keeps_greater = distance < HELD ? i & distance : lane() & distance / HELD;
            const C code = items.codes[i], other = partners(items.codes, i);
            if constexpr (I::PAIRS) {
                const u32 other_source = partners(items.sources, i);
                if (is_less(other, other_source, code, items.sources[i]) != keeps_greater) {
                    kept.codes[i] = other;
                    kept.sources[i] = other_source;
                }
            } else {
                kept.codes[i] = keeps_greater ? max(code, other) : min(code, other);
            }
        });
        return kept;
    }

    // Neighbouring lanes now take neighbouring slots, so that the stores coalesce.
    PP_DEVICE void write(u32 first_run) const
    {
        Slot slots[HELD];
        Result mine[HELD];
        unrolled<HELD>([&](int i) {
            slots[i] = slot_at(first_run, i * WARP + lane());
            mine[i] = results[i * WARP + lane()];
        });
        const auto keys = [&](u32 array, Slot slot) {
            return I::keys(arguments, array, slot.run_begin);
        };
        if constexpr (I::PAIRS) {
            permute<Key>(slots, mine, 1, keys);
            write_values(slots, mine);
        } else {
            with_codec<Key>(arguments.order, [&](auto codec) {
                unrolled<HELD>([&](int i) {
                    if (slots[i].exists())
                        keys(PP_SORT_OUTPUT, slots[i])[slots[i].place] = codec.decode(mine[i]);
                });
            });
        }
    }

    PP_DEVICE void write_values(const Slot (&slots)[HELD], const u32 (&sources)[HELD]) const
    {
        const auto in_units = [&](auto unit) {
            using T = decltype(unit);
#pragma unroll 1
            for (u32 part = 0; part < arguments.value_bytes / sizeof(T); part++)
                permute<T>(
                    slots, sources, arguments.value_bytes / sizeof(T), [&](u32 array, Slot slot) {
                        return reinterpret_cast<T *>(value_at(arguments, array, slot.run_begin)) +
                               part;
                    });
        };
        if (arguments.value_bytes && !arguments.values[PP_SORT_INPUT].first)
            unrolled<HELD>([&](int i) {
                const u64 run_begin = slots[i].run_begin;
                if (slots[i].exists())
                    Values(arguments, PP_SORT_OUTPUT, run_begin, PP_SORT_INPUT, run_begin)
                        .write_position(slots[i].place, sources[i]);
            });
        else if (arguments.value_unit == 1)
            in_units(u8());
        else
            in_units(u32());
    }

    // run_in(array, slot) is where the slot's run begins. The output may be the input.
    template <class T, class RunIn>
    PP_DEVICE static void permute(const Slot (&slots)[HELD], const u32 (&sources)[HELD], u32 stride,
                                  RunIn run_in)
    {
        T units[HELD] = {};
        unrolled<HELD>([&](int i) {
            if (slots[i].exists())
                units[i] = run_in(PP_SORT_INPUT, slots[i])[sources[i] * stride];
        });
        __syncwarp();
        unrolled<HELD>([&](int i) {
            if (slots[i].exists())
                run_in(PP_SORT_OUTPUT, slots[i])[slots[i].place * stride] = units[i];
        });
    }
};

} // namespace pp::sort
