// The values of a run of keys on their way from one array to another.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

PP_DEVICE u8 *value_at(const Arguments &arguments, u32 array, u64 index)
{
    const pp_sort_items &items = arguments.values[array];
    u8 *first = static_cast<u8 *>(items.first);
    return first ? first + padded(arguments, items, index) * arguments.value_bytes : nullptr;
}

// From the whole block.
PP_DEVICE void prefetch_values(const Arguments &arguments, u32 array, u64 begin, u32 count)
{
    if (const u8 *values = value_at(arguments, array, begin))
        prefetch(values, count * arguments.value_bytes);
}

struct Values {
    u8 *to;
    const u8 *from; // NULL: the values are positions, from `first_position` on
    u64 first_position;
    u32 bytes;

    Values() = default;

    PP_DEVICE Values(const Arguments &arguments, u32 target, u64 target_index, u32 source,
                     u64 source_index)
        : to(value_at(arguments, target, target_index)),
          from(value_at(arguments, source, source_index)),
          first_position(source_index - row_of(arguments, source_index) * arguments.count.limit),
          bytes(arguments.value_bytes)
    {
    }

    template <class T>
    PP_DEVICE T *to_as() const
    {
        return reinterpret_cast<T *>(to);
    }

    template <class T>
    PP_DEVICE const T *from_as() const
    {
        return reinterpret_cast<const T *>(from);
    }

    PP_DEVICE void write_position(u64 at, int source) const
    {
        if (bytes == sizeof(u32))
            to_as<u32>()[at] = first_position + source;
        else
            to_as<u64>()[at] = first_position + source;
    }
};

} // namespace pp::sort
