// Turns run-time choices into kernel instances.
#pragma once

#include "kernels/common/block.cuh"

namespace pp
{

// Returns pick(zero of the unsigned type that has `bytes` bytes).
template <class Pick>
auto with_width(unsigned bytes, Pick pick)
{
    return bytes == 1   ? pick(u8())
           : bytes == 2 ? pick(u16())
           : bytes == 4 ? pick(u32())
                        : pick(u64());
}

template <class Arguments>
const void *address_of(void (*kernel)(Arguments))
{
    return reinterpret_cast<const void *>(kernel);
}

} // namespace pp
