// Packing flags of one byte into bits.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

// Bit i tells whether byte i is not 0.
PP_DEVICE u32 nonzero_bytes(u32 word)
{
    const u32 top_bits = (((word & 0x7F7F7F7F) + 0x7F7F7F7F) | word) & 0x80808080;
    return top_bits * 0x00204081 >> 28;
}

PP_DEVICE u32 nonzero_bytes(uint4 words)
{
    return nonzero_bytes(words.x) | nonzero_bytes(words.y) << 4 | nonzero_bytes(words.z) << 8 |
           nonzero_bytes(words.w) << 12;
}

} // namespace pp
