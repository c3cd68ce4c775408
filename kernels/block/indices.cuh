// Arrays of indices, whose width of 4 or 8 bytes is known only at run time.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

PP_DEVICE u64 load_index(const void *indices, u32 bytes, u64 at)
{
    return bytes == 8 ? static_cast<const u64 *>(indices)[at]
                      : static_cast<const u32 *>(indices)[at];
}

PP_DEVICE void store_index(void *indices, u32 bytes, u64 at, u64 index)
{
    if (bytes == 8)
        static_cast<u64 *>(indices)[at] = index;
    else
        static_cast<u32 *>(indices)[at] = u32(index);
}

} // namespace pp
