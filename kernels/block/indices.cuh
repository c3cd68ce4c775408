// lib/items/indices.h in the kernels' integer types.
#pragma once

#include "kernels/block/thread.cuh"
#include "lib/items/indices.h"

namespace pp
{

PP_DEVICE u64 load_index(const void *indices, u32 bytes, u64 at)
{
    return pp_index_at(indices, bytes, at);
}

PP_DEVICE void store_index(void *indices, u32 bytes, u64 at, u64 index)
{
    pp_set_index(indices, bytes, at, index);
}

} // namespace pp
