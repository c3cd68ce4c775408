// The kernels that have an instance, and a module, for each width of word.
#pragma once

#include "kernels/group/aggregate.cuh"
#include "kernels/group/combine.cuh"

namespace pp::group
{

template <class Word>
const void *kernel_of(pp_group_step step)
{
    switch (step) {
    case PP_GROUP_PREPARE:
        return address_of(prepare<Word>);
    case PP_GROUP_COMBINE:
        return address_of(combine<Word>);
    case PP_GROUP_PARTITION:
        return address_of(partition<Word>);
    case PP_GROUP_SPLIT:
        return address_of(split<Word>);
    case PP_GROUP_IDENTIFY:
        return address_of(identify<Word>);
    case PP_GROUP_AGGREGATE:
        return address_of(aggregate<Word>);
    default:
        return nullptr;
    }
}

} // namespace pp::group
