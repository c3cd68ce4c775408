// The kernels for one width of key. The common widths are modules of their own, so a plan loads no
// other.
#pragma once

#include "kernels/sort/top_k/filter.cuh"
#include "kernels/sort/top_k/radix_select.cuh"
#include "kernels/sort/top_k/warp_select.cuh"

namespace pp::top_k
{

template <class Key>
pp_top_k_kernels kernels()
{
    const void *filter_plain_rows = address_of(filter_tasks<Key>);
    if constexpr (sizeof(Key) > 1 && sizeof(Key) < 16) // the rare widths do without
        filter_plain_rows = address_of(filter_rows<Key>);
    return {address_of(select_in_warps<Key>),
            address_of(filter_tasks<Key>),
            filter_plain_rows,
            address_of(radix_select_rows<Key>),
            address_of(count_chunks<Key>),
            address_of(take_chunks<Key>),
            address_of(copy_given<Key>)};
}

} // namespace pp::top_k
