// Sorts runs of up to 32 keys in registers, several side by side in a warp. Reads and writes each
// item once.
#pragma once

#include "kernels/sort/values.cuh"

namespace pp::sort
{

template <class I>
struct ShortSorter {
    using Key = typename I::Key;
    using C = typename I::C;
    const Arguments &arguments;

    // From the whole warp. Each lane brings a run, which may be empty.
    PP_DEVICE void sort(u64 begin, u32 count) const
    {
        const u32 longest_or = warp_or(count ? count - 1 : 0);
        if (!__any_sync(ALL_LANES, count))
            return;
        if (count) {
            prefetch_line(I::keys(arguments, PP_SORT_INPUT, begin));
            prefetch_line(I::keys(arguments, PP_SORT_INPUT, begin) + count - 1);
        }
        const u32 width_bits = 32 - __clz(longest_or), place = lane() & low_bits(width_bits);
#pragma unroll 1
        for (u32 owner = lane() >> width_bits; owner < WARP; owner += WARP >> width_bits)
            sort_side_by_side(__shfl_sync(ALL_LANES, begin, owner) + place,
                              place < __shfl_sync(ALL_LANES, count, owner), 1u << width_bits);
    }

  private:
    // Each run has `width` lanes. Those without an item have the greatest code, and stay last.
    PP_DEVICE void sort_side_by_side(u64 index, bool has_item, u32 width) const
    {
        const C key = has_item ? *I::keys(arguments, PP_SORT_INPUT, index) : 0;
        C code[] = {key};
        I::to_codes(code, arguments, PP_SORT_INPUT);
        code[0] = has_item ? code[0] : ~C(0);
        const u32 source = run_network(code[0], width);

        C sorted = 0;
        if constexpr (I::PAIRS)
            sorted = __shfl_sync(ALL_LANES, key, source);
        else
            with_codec<Key>(arguments.order, [&](auto codec) { sorted = codec.decode(code[0]); });
        if (has_item)
            *I::keys(arguments, PP_SORT_OUTPUT, index) = sorted;
        if (I::PAIRS && arguments.value_bytes)
            move_values(Values(arguments, PP_SORT_OUTPUT, index, PP_SORT_INPUT, index), has_item,
                        source);
    }

    PP_DEVICE void move_values(Values values, bool has_item, u32 source) const
    {
        const auto move_units = [&](auto *to, const auto *from) {
            for (u32 i = 0; i < arguments.value_bytes / sizeof *to; i++) {
                const u32 unit = __shfl_sync(ALL_LANES, has_item ? from[i] : 0, source);
                if (has_item)
                    to[i] = unit;
            }
        };
        if (!values.from) {
            if (has_item)
                values.write_position(0, int(source - lane()));
        } else if (arguments.value_unit == 1) {
            move_units(values.to, values.from);
        } else {
            move_units(values.to_as<u32>(), values.from_as<u32>());
        }
    }

    // A bitonic network whose every exchange puts the lesser item first. For pairs it returns the
    // lane that this lane's code came from, which also breaks ties.
    PP_DEVICE static u32 run_network(C &code, u32 width)
    {
        u32 source = lane();
#pragma unroll
        for (u32 run = 1; run < WARP; run *= 2) {
            if (run >= width)
                break;
#pragma unroll
            for (u32 distance = run; distance > 0; distance /= 2) {
                const u32 partner = distance == run ? 2 * run - 1 : distance;
                const bool keeps_greater = lane() & distance;
                const C other = __shfl_xor_sync(ALL_LANES, code, partner);
                if constexpr (I::PAIRS) {
                    const u32 other_source = __shfl_xor_sync(ALL_LANES, source, partner);
                    if (is_less(other, other_source, code, source) != keeps_greater) {
                        code = other;
                        source = other_source;
                    }
                } else {
                    code = keeps_greater ? max(code, other) : min(code, other);
                }
            }
        }
        return source;
    }
};

} // namespace pp::sort
