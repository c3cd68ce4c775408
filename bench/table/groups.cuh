// Inputs in which each item belongs to one of some groups, and has its key.
#ifndef BENCH_TABLE_GROUPS_CUH
#define BENCH_TABLE_GROUPS_CUH

#include "bench/harness/random.cuh"

namespace bench
{

struct GroupOf {
    size_t groups; // 0: each item has its own
    bool is_zipf = false;

    __device__ size_t operator()(size_t i) const
    {
        if (groups == 0)
            return i;
        return is_zipf ? static_cast<size_t>(pow(groups + 1.0, random_unit(i))) - 1
                       : random_bits(i) % groups;
    }
};

// Never 0.
template <class Word>
struct KeyOfGroup {
    GroupOf group_of;

    __device__ Word operator()(size_t i) const
    {
        return mix(static_cast<Word>(group_of(i) + 1));
    }
};

} // namespace bench

#endif
