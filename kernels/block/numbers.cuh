// Makes a type's width and format constants, for the functions of lib/items/numbers.h.
#pragma once

#include "kernels/block/thread.cuh"
#include "lib/items/numbers.h"

namespace pp
{

template <class Bits, pp_format Format>
struct Number {
    static constexpr bool IS_FLOAT = Format != PP_WHOLE;
    bool is_signed;

    PP_DEVICE operator pp_number() const
    {
        return {sizeof(Bits), Format, IS_FLOAT || is_signed};
    }
};

// Calls body(a Number). Put a whole loop inside.
template <class Bits, class Body>
PP_DEVICE void with_number(const pp_number &type, Body body)
{
    if constexpr (sizeof(Bits) == 2)
        if (type.format == PP_BFLOAT)
            return body(Number<Bits, PP_BFLOAT>{true});
    if constexpr (sizeof(Bits) > 1)
        if (type.format == PP_IEEE)
            return body(Number<Bits, PP_IEEE>{true});
    body(Number<Bits, PP_WHOLE>{type.is_signed});
}

// On the host: choose(Bits()) for the numbers of a width.
template <class Choose>
auto for_number_width(unsigned bytes, Choose choose)
{
    return bytes == 1   ? choose(u8())
           : bytes == 2 ? choose(u16())
           : bytes == 4 ? choose(u32())
                        : choose(u64());
}

} // namespace pp
