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
    return {address_of(split_segments<I>), address_of(move_tiles<I>), address_of(sort_buckets<I>),
            address_of(bin_by_size<I>)};
}

} // namespace pp::sort
