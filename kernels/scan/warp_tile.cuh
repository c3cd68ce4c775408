// Moves a warp's rows of 32 groups between memory and registers, in scan order.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/block/vector.cuh"
#include "kernels/scan/scan.h"

namespace pp::scan
{

// The array in scan order. `lead` positions of padding come first; they put groups on 16-byte
// boundaries where the operator is exact and so cannot tell.
template <class Bits>
struct Course {
    static constexpr u32 TILE_ITEMS = PP_SCAN_TILE_BYTES / sizeof(Bits);
    u64 count;
    u32 lead = 0;
    bool backward;

    PP_DEVICE Course(const pp_scan_arguments &arguments, bool may_shift)
        : count(resolve(arguments.count)), backward(arguments.backward)
    {
        const uintptr_t out = reinterpret_cast<uintptr_t>(arguments.out);
        if (may_shift)
            lead = (backward ? -(out + count * sizeof(Bits)) : out) % PP_SCAN_GROUP_BYTES /
                   sizeof(Bits);
    }

    // No items make one empty tile, which writes the total.
    PP_DEVICE u32 tiles() const
    {
        return max(u32((lead + count + TILE_ITEMS - 1) / TILE_ITEMS), 1u);
    }

    PP_DEVICE int64_t index(u64 position) const
    {
        return backward ? count + lead - 1 - position : position - lead;
    }

    PP_DEVICE void prefetch_tile(const Bits *array, u32 tile) const
    {
        const u64 first = u64(tile) * TILE_ITEMS;
        if (first + TILE_ITEMS <= count)
            prefetch(array + (backward ? count - first - TILE_ITEMS : first), TILE_ITEMS);
    }
};

// One thread's group in each of a warp's rows.
template <class Bits, int Count>
struct Rows {
    using G = Group<Bits>;
    static constexpr int ROW_ITEMS = WARP * G::ITEMS;
    G groups[Count];

    // Where this thread's groups lie in memory, which a backward scan walks downwards.
    template <class Item>
    struct Window {
        static constexpr int REACH = (Count - 1) * ROW_ITEMS + G::ITEMS;
        Item *first_group;
        int row_step;
        int lowest;    // of the offsets from `first_group` that are in the array
        u32 available; // how many offsets are

        PP_DEVICE Window(Item *array, const Course<Bits> &course, u32 tile)
        {
            const u64 position =
                u64(tile) * course.TILE_ITEMS + warp() * Count * ROW_ITEMS + lane() * G::ITEMS;
            const int64_t left = course.lead + course.count - position;
            const int begin = position == 0 ? course.lead : 0;
            const int end = left < REACH ? max(int(left), begin) : REACH;
            first_group = array + course.index(position + (course.backward ? G::ITEMS - 1 : 0));
            row_step = course.backward ? -ROW_ITEMS : ROW_ITEMS;
            lowest = course.backward ? G::ITEMS - end : begin;
            available = end - begin;
        }

        PP_DEVICE Item *group(int row) const
        {
            return first_group + row * row_step;
        }

        PP_DEVICE bool has(int row, int item) const
        {
            return u32(row * row_step + item - lowest) < available;
        }

        PP_DEVICE bool is_whole_vectors() const
        {
            return available == REACH &&
                   reinterpret_cast<uintptr_t>(first_group) % PP_SCAN_GROUP_BYTES == 0;
        }
    };

    PP_DEVICE void load(const Bits *in, const Course<Bits> &course, u32 tile, Bits padding)
    {
        const Window<const Bits> window(in, course, tile);
        if (window.is_whole_vectors()) {
            unrolled<Count>([&](int row) {
                const uint4 v = __ldcs(reinterpret_cast<const uint4 *>(window.group(row)));
                groups[row] = {{v.x, v.y, v.z, v.w}};
            });
        } else {
            unrolled<Count>([&](int row) {
                groups[row] = G();
                unrolled<G::ITEMS>([&](int i) {
                    groups[row].set(i, window.has(row, i) ? window.group(row)[i] : padding);
                });
            });
        }
        mirror_if(course.backward);
    }

    PP_DEVICE void store(Bits *out, const Course<Bits> &course, u32 tile)
    {
        const Window<Bits> window(out, course, tile);
        mirror_if(course.backward);
        if (window.is_whole_vectors()) {
            unrolled<Count>([&](int row) {
                const u32 *w = groups[row].words;
                __stcs(reinterpret_cast<uint4 *>(window.group(row)), {w[0], w[1], w[2], w[3]});
            });
        } else {
            unrolled<Count>([&](int row) {
                unrolled<G::ITEMS>([&](int i) {
                    if (window.has(row, i))
                        window.group(row)[i] = Bits(groups[row].get(i));
                });
            });
        }
    }

    PP_DEVICE void mirror_if(bool backward)
    {
        unrolled<Count>([&](int row) { groups[row].reverse_if(backward); });
    }

    template <class Map>
    PP_DEVICE void transform(Map map)
    {
        unrolled<Count>([&](int row) {
            unrolled<G::ITEMS>([&](int i) { groups[row].set(i, map(groups[row].get(i))); });
        });
    }

    PP_DEVICE void flip(Code<Bits> mask)
    {
        G masks = G();
        unrolled<G::ITEMS>([&](int i) { masks.set(i, mask); });
        unrolled<Count>([&](int row) {
            unrolled<4>([&](int word) { groups[row].words[word] ^= masks.words[word]; });
        });
    }
};

} // namespace pp::scan
