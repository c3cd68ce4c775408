// Writes a tile that is staged by digit, each digit's run to its own place.
//
// A store that covers part of a 32-byte sector costs the memory far more than a whole one. So a
// warp takes one run at a time, in steps that begin where the target's sectors do.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Lives in shared memory.
struct Runs {
    u64 places[DIGITS]; // in the target, less the start in the tile
    u32 bounds[DIGITS]; // in the tile: the start, and above it the end

    // For this thread's digit.
    PP_DEVICE void set(u32 start, u32 count, u64 place)
    {
        bounds[threadIdx.x] = start | (start + count) << 16;
        places[threadIdx.x] = place - start;
    }

    // From the whole block. The warps share the `count` items evenly, however long the runs.
    template <class T>
    PP_DEVICE void write(T *target, const T *staged, u32 count, u32 stride = 1) const
    {
        const u32 share = (count + blockDim.x - 1) / blockDim.x * WARP;
        const u32 share_begin = warp() * share, share_end = share_begin + share;
#pragma unroll 1
        for (u32 group = 0; group < DIGITS; group += WARP) {
            const u32 run = bounds[group + lane()];
            const u32 begin = max(half_of(run, 0), share_begin),
                      end = min(half_of(run, 1), share_end);
            for (u32 digits = __ballot_sync(ALL_LANES, begin < end); digits; digits &= digits - 1) {
                const u32 digit = __ffs(digits) - 1;
                const u32 part = __shfl_sync(ALL_LANES, begin | end << 16, digit);
                write_run(target + places[group + digit] * stride, staged, half_of(part, 0),
                          half_of(part, 1), stride);
            }
        }
    }

  private:
    template <class T>
    PP_DEVICE static void write_run(T *to, const T *staged, u32 begin, u32 end, u32 stride)
    {
        const u32 into_sector =
            (u32(reinterpret_cast<size_t>(to)) / sizeof(T) + begin) % (32 / sizeof(T));
        int at = begin - into_sector + lane();
        to += ptrdiff_t(at) * stride;
        if (lane() >= into_sector && at < int(end))
            *to = staged[at];
#pragma unroll 1
        while ((at += WARP) < int(end)) {
            to += WARP * stride;
            *to = staged[at];
        }
    }
};

} // namespace pp::sort
