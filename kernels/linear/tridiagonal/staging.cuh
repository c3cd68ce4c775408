// A warp transpose through shared memory. Global accesses are striped, so they coalesce, while each
// lane works on a blocked run. Runs are contiguous, but a system's last one may be short, which
// CUB's WarpExchange does not allow.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/striped_tile.cuh"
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
        : buffer(dynamic_shared<T>() + warp() * WARP * PP_TRIDIAGONAL_STAGED_ITEMS),
          warp_first(from_lane(first, 0)), run_slot(u32(first - warp_first)), run_count(count),
          layout(from_lane(run_slot + count, WARP - 1), 0)
    {
    }

    PP_DEVICE void load_striped(T (&items)[RUN], const void *array) const
    {
        layout.load(items, static_cast<const T *>(array) + warp_first);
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
        T *to = static_cast<T *>(array) + warp_first + lane();
        unrolled<RUN>([&](int i) {
            if (layout.has(i))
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

    T *buffer;
    u64 warp_first;
    u32 run_slot, run_count;
    WarpStriped<RUN> layout;
};

} // namespace pp::tridiagonal
