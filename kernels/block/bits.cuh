// lib/items/bits.h, overloaded by width.
#pragma once

#include "kernels/block/thread.cuh"
#include "lib/items/bits.h"

namespace pp
{

// 0 for 0.
PP_DEVICE u32 bit_length(u32 value)
{
    return 32 - __clz(value);
}

PP_DEVICE u32 bit_length(u64 value)
{
    return pp_bit_length(value);
}

template <class To, class From>
PP_DEVICE To bit_cast(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

} // namespace pp
