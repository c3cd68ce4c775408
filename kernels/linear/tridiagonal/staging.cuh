// A warp transpose through shared memory. Global accesses are striped, so they coalesce, while each
// lane works on a blocked run. Runs are contiguous, but a system's last one may be short.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/linear/tridiagonal/tridiagonal.h"

namespace pp::tridiagonal
{

constexpr int RUN = PP_RUN_EQUATIONS;

template <class T>
class Staging
{
  public:
    // This lane's run is `count` items from `first` on. An idle lane's is empty, and at the end.
    PP_DEVICE Staging(u64 first, u32 count)
        : buffer(dynamic_shared<T>() + warp() * WARP * PP_TRIDIAGONAL_STAGED_ITEMS)
    {
        const u64 warp_first = __shfl_sync(ALL_LANES, first, 0);
        run_slot = u32(first - warp_first);
        run_count = count;
        striped_first = warp_first + lane();
        striped_left = int(__shfl_sync(ALL_LANES, run_slot + count, WARP - 1)) - int(lane());
    }

    PP_DEVICE void load_striped(T (&items)[RUN], const void *array) const
    {
        const T *from = static_cast<const T *>(array) + striped_first;
        unrolled<RUN>([&](int i) { items[i] = has_striped(i) ? from[i * WARP] : 0; });
    }

    // Items past the run's end mean nothing.
    PP_DEVICE void striped_to_run(T (&items)[RUN]) const
    {
        unrolled<RUN>([&](int i) { striped(i) = items[i]; });
        __syncwarp();
        unrolled<RUN>([&](int i) { items[i] = buffer[padded(run_slot + i)]; });
        __syncwarp();
    }

    PP_DEVICE void store_run(void *array, const T (&items)[RUN]) const
    {
        unrolled<RUN>([&](int i) {
            if (u32(i) < run_count)
                buffer[padded(run_slot + i)] = items[i];
        });
        __syncwarp();
        T *to = static_cast<T *>(array) + striped_first;
        unrolled<RUN>([&](int i) {
            if (has_striped(i))
                to[i * WARP] = striped(i);
        });
    }

  private:
    // An item of padding for each row of banks gives every lane's run a bank of its own.
    PP_DEVICE static u32 padded(u32 slot)
    {
        return slot + slot / u32(128 / sizeof(T));
    }

    PP_DEVICE T &striped(int item) const
    {
        return buffer[padded(lane()) + item * padded(WARP)];
    }

    PP_DEVICE bool has_striped(int item) const
    {
        return item * int(WARP) < striped_left;
    }

    T *buffer;
    u64 striped_first;
    int striped_left;
    u32 run_slot, run_count;
};

} // namespace pp::tridiagonal
