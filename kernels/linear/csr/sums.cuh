// A block's segmented sum: a thread takes each short run of items, and a warp each long one.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/linear/csr/csr.h"

namespace pp::csr
{

static_assert(PP_CSR_LANES == WARP);

struct Run {
    u32 begin, end;
};

// The queue of runs that wait for a warp. Only wrong offsets can make more than it holds.
struct LongRuns {
    static constexpr u32 CAPACITY = PP_CSR_TILE_STEPS / PP_CSR_SERIAL_ITEMS;
    u32 count;
    u32 numbers[CAPACITY];
};

template <int Unroll, class ItemAt>
PP_DEVICE auto serial_fold(ItemAt item_at, u32 begin, u32 end, u32 stride)
{
    decltype(item_at(0)) sum = 0;
#pragma unroll 1
    for (u32 at = begin; at < end; at += Unroll * stride) {
        // A sum that starts from +0 is never -0, so padding it with +0 changes no bit.
        decltype(sum) items[Unroll];
        unrolled<Unroll>(
            [&](int i) { items[i] = at + i * stride < end ? item_at(at + i * stride) : 0; });
        unrolled<Unroll>([&](int i) { sum += items[i]; });
    }
    return sum;
}

// Calls deliver(number, sum) once for each run_at(number). A barrier must follow the clearing of
// `waiting.count`. A lane of a long run has `Loads` items in flight.
template <int Loads, class RunAt, class ItemAt, class Deliver>
PP_DEVICE void sum_runs(LongRuns &waiting, u32 runs, RunAt run_at, ItemAt item_at, Deliver deliver)
{
#pragma unroll 1
    for (u32 number = threadIdx.x; number < runs; number += PP_CSR_THREADS) {
        const Run run = run_at(number);
        if (run.end <= run.begin + PP_CSR_SERIAL_ITEMS)
            deliver(number, serial_fold<PP_CSR_TERM_LOADS>(item_at, run.begin, run.end, 1));
        else if (const u32 place = atomicAdd(&waiting.count, 1u); place < LongRuns::CAPACITY)
            waiting.numbers[place] = number;
    }
    __syncthreads();

    const u32 long_runs = min(waiting.count, u32(LongRuns::CAPACITY));
#pragma unroll 1
    for (u32 place = warp(); place < long_runs; place += PP_CSR_THREADS / WARP) {
        const u32 number = waiting.numbers[place];
        const Run run = run_at(number);
        auto sum = serial_fold<Loads>(item_at, run.begin + lane(), run.end, WARP);
        sum = warp_reduce(sum, [](auto a, auto b) { return a + b; });
        if (lane() == 0)
            deliver(number, sum);
    }
}

} // namespace pp::csr
