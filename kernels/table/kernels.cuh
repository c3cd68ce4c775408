// The kernels of one width of key and of value.
#pragma once

#include "kernels/table/build.cuh"
#include "kernels/table/float_sums.cuh"
#include "kernels/table/number.cuh"
#include "kernels/table/purge.cuh"
#include "kernels/table/queries.cuh"
#include "kernels/table/survey.cuh"
#include "kernels/table/update.cuh"

namespace pp::table
{

template <class Key, class Value>
pp_table_kernels kernels()
{
    constexpr int MANY = MANY_ITEMS<Key>;
    constexpr bool IS_NARROW = sizeof(Key) == 4; // then whole buckets are worth reading from L1 too
    return {
        {address_of(update_keys<Key, Value, false, 1>),
         address_of(update_keys<Key, Value, false, MANY>)},
        {address_of(update_keys<Key, Value, true, 1>),
         address_of(update_keys<Key, Value, true, MANY>)},
        address_of(sum_floats<Key, Value>),
        address_of(erase_keys<Key, Value>),
        address_of(number_keys<Key, Value>),
        address_of(survey_batch<Key, Value>),
        {address_of(find_keys<Key, Value, 1, IS_NARROW>),
         address_of(find_keys<Key, Value, PP_TABLE_CACHED_FIND_ITEMS, IS_NARROW>)},
        {address_of(find_keys<Key, Value, 1, true>), address_of(find_keys<Key, Value, MANY, true>)},
        address_of(read_entries<Key, Value>),
        address_of(partition_items<Key, Value>),
        address_of(build_regions<Key, Value>),
        address_of(build_float_sums<Key, Value>),
        address_of(purge_regions<Key, Value>),
    };
}

} // namespace pp::table
