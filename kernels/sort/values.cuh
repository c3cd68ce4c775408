// Values move as planes: one unit of each value at a time. Most values are one unit.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

template <class T>
struct Plane {
    using Unit = T;
    T *to;
    const T *from; // NULL: the values are positions
    u32 stride;
    u64 first_position = 0;
    u32 shift = 0; // of this unit in a position

    PP_DEVICE T read(u32 at) const
    {
        return from ? __ldcs(from + at * stride) : T((first_position + at) >> shift);
    }

    PP_DEVICE void write(u32 at, T unit) const
    {
        to[at * stride] = unit;
    }
};

PP_DEVICE char *value_at(const Arguments &arguments, u32 array, u64 index)
{
    const pp_sort_items &items = arguments.values[array];
    char *first = static_cast<char *>(items.first);
    return first ? first + padded(arguments, items, index) * arguments.value_bytes : nullptr;
}

// From the whole block.
PP_DEVICE void prefetch_values(const Arguments &arguments, u32 array, u64 begin, u32 count)
{
    if (const char *values = value_at(arguments, array, begin))
        prefetch(values, count * arguments.value_bytes);
}

// Calls body(plane) for the values from one index of `source` on, on their way to `target`.
template <class WidestUnit, class Body>
PP_DEVICE void each_value_plane(const Arguments &arguments, u32 target, u64 target_index,
                                u32 source, u64 source_index, Body body)
{
    const auto in_units = [&](auto unit) {
        using T = decltype(unit);
#pragma unroll 1
        for (u32 plane = 0; plane < arguments.value_bytes / sizeof(T); plane++) {
            const T *from = reinterpret_cast<T *>(value_at(arguments, source, source_index));
            u32 stride = sizeof(T) == 8 ? 1 : arguments.value_bytes / sizeof(T);
            if (sizeof(T) < 8)
                forget_derived(stride);
            body(Plane<T>{reinterpret_cast<T *>(value_at(arguments, target, target_index)) + plane,
                          from ? from + plane : nullptr, stride,
                          source_index - row_of(arguments, source_index) * arguments.count.limit,
                          u32(8 * sizeof(T) * plane)});
        }
    };
    if (arguments.value_unit == 1)
        in_units(u8());
    else if (arguments.value_unit == 4 || sizeof(WidestUnit) == 4)
        in_units(u32());
    else
        in_units(WidestUnit());
}

} // namespace pp::sort
