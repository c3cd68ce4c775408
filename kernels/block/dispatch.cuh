// Hands kernel instances to C.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

template <class Arguments>
const void *address_of(void (*kernel)(Arguments))
{
    return reinterpret_cast<const void *>(kernel);
}

} // namespace pp
