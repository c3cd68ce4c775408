// The kernels of one kind of sort. Each kind is a module of its own, so a plan loads no other.
#pragma once

#include "kernels/sort/bin_by_size.cuh"
#include "kernels/sort/local_sort.cuh"
#include "kernels/sort/split.cuh"

namespace pp::sort
{

constexpr bool ALONE = false, WITH_VALUES = true;

template <class Key, bool WithValues>
pp_sort_kernels kernels()
{
    using I = Items<Key, WithValues>;
    pp_sort_kernels all = {};
    all.split = address_of(split_segments<I>);
    all.local_sort = address_of(sort_buckets<I>);
    all.bin = address_of(bin_by_size<I>);
    if constexpr (I::PAIRS || I::HAS_LSD)
        all.move_stably = address_of(move_stably<I, I::TILE_KEYS>);
    if constexpr (I::PAIRS && I::HAS_LSD)
        all.short_lsd_pass = address_of(move_stably<I, PP_SORT_SHORT_TILE_KEYS>);
    if constexpr (!I::PAIRS)
        all.move_keys = address_of(move_keys<I>);
    return all;
}

} // namespace pp::sort
