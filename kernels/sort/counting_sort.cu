// The counting sort of 16-bit keys. Reads each key once from memory, and writes it once.
#include "kernels/block/collectives.cuh"
#include "kernels/block/vector.cuh"
#include "kernels/sort/counting_sort.h"

namespace pp::counting_sort
{

using Arguments = pp_counting_sort_arguments;
using Keys = Vector<u16>;
constexpr u32 CODES = PP_COUNTING_CODES, THREADS = PP_COUNTING_THREADS;
constexpr u32 RUN_BITS = 17; // hold the number of runs

// An array is a head, whole aligned vectors, and a tail.
struct Cut {
    u64 head, vectors;

    PP_DEVICE Cut(const u16 *keys, u64 count)
        : head(min(count, u64(-reinterpret_cast<size_t>(keys) % Keys::BYTES / sizeof(u16)))),
          vectors((count - head) / Keys::ITEMS)
    {
    }

    // The index of item `number` of the head and tail, which may be past the end.
    PP_DEVICE u64 loose(u32 number) const
    {
        return number < head ? number : number + vectors * Keys::ITEMS;
    }
};

// Shared memory cannot hold all the counters, so neighbouring blocks read the same keys at about
// the same time, all but one of them from L2, and each counts its part.
__global__ void __launch_bounds__(THREADS) count_keys(const Arguments arguments)
{
    u32 *const counters = dynamic_shared<u32>();
    const u32 bits = arguments.part_bits, part_mask = (1u << bits) - 1,
              part = blockIdx.x & part_mask;
    for (u32 i = threadIdx.x; i < CODES / 4 >> bits; i += THREADS)
        dynamic_shared<uint4>()[i] = uint4();
    await_stream();
    __syncthreads();

    const auto add = [&](u32 key) {
        if ((key & part_mask) == part)
            atomicAdd(&counters[key >> bits], 1);
    };
    const u64 count = resolve(arguments.count);
    const Cut cut(arguments.in, count);
    const u32 thread = (blockIdx.x >> bits) * THREADS + threadIdx.x;
    const u32 threads = (gridDim.x >> bits) * THREADS;
    if (cut.loose(thread) < count)
        add(arguments.in[cut.loose(thread)]);
    for (u64 first = thread; first < cut.vectors; first += PP_COUNTING_LOADS * threads) {
        Keys held[PP_COUNTING_LOADS];
        const auto each = [&](auto body) {
            unrolled<PP_COUNTING_LOADS>([&](int i) {
                if (first + i * threads < cut.vectors)
                    body(held[i], cut.head + (first + i * threads) * Keys::ITEMS);
            });
        };
        each([&](Keys &keys, u64 at) { keys = Keys::load<Caching::DEFAULT>(arguments.in + at); });
        each([&](Keys &keys, u64) { unrolled<Keys::ITEMS>([&](int i) { add(keys[i]); }); });
    }
    __syncthreads();

    for (u32 i = threadIdx.x; i < CODES >> bits; i += THREADS)
        if (counters[i])
            atomicAdd(&arguments.counts[encode<u16>(arguments.order, i << bits | part)],
                      counters[i]);
}

// Lists the runs of equal keys, scanning the counts and the number of runs in one word. Each block
// adds up all the earlier counts for itself, which is quicker than waiting for others.
__global__ void __launch_bounds__(THREADS) list_runs(const Arguments arguments)
{
    __shared__ u64 totals[2][WARP];
    const auto summand = [&](u32 code) {
        const u64 count = arguments.counts[code];
        return count << RUN_BITS | (count > 0);
    };
    await_stream();
    const u64 own = summand(grid_thread());
    u64 earlier = 0;
#pragma unroll PP_COUNTING_SCAN_LOADS
    for (u32 block = 0; block < CODES / THREADS; block++)
        earlier += block < blockIdx.x ? summand(block * THREADS + threadIdx.x) : 0;
    earlier = warp_inclusive_sum(earlier);
    if (lane() == WARP - 1)
        totals[0][warp()] = earlier;
    u64 through = block_exclusive_sum(own, totals[1]) + own;
    through += from_lane(warp_inclusive_sum(totals[0][lane()]), WARP - 1);

    const u32 runs = through % (1 << RUN_BITS);
    if (own)
        with_codec<u16>(arguments.order, [&](auto codec) {
            arguments.runs[runs - 1] = through >> RUN_BITS << 16 | u16(codec.decode(grid_thread()));
        });
    if (grid_thread() == CODES - 1)
        arguments.runs[CODES] = runs;
}

// Gives the keys of ascending output positions.
struct Cursor {
    const u64 *runs;
    u32 index, last_index; // bounds on the runs still to come
    u64 run = 0;

    PP_DEVICE bool covers(u64 position) const
    {
        return position < run >> 16;
    }

    PP_DEVICE u32 seek(u64 position)
    {
        if (covers(position))
            return u32(run);
        for (u32 last = last_index; index < last;) {
            const u32 middle = (index + last) / 2;
            if (runs[middle] >> 16 <= position)
                index = middle + 1;
            else
                last = middle;
        }
        return u32(run = runs[index]);
    }

    // For the position after the last one.
    PP_DEVICE u32 step(u64 position)
    {
        if (!covers(position))
            run = runs[++index];
        return u32(run);
    }
};

// From a warp, whose halves each search for the run at a position of their own, 16 ways a step.
PP_DEVICE u32 run_at(const u64 *runs, u32 count, u64 position)
{
    u32 index = 0;
    for (u32 step = CODES / 16; step > 0; step /= 16) {
        const u32 tried = index + (lane() % 16 + 1) * step - 1;
        const bool is_before = tried < count && runs[tried] >> 16 <= position;
        index += step * __popc(half_of(__ballot_sync(ALL_LANES, is_before), lane() / 16));
    }
    return index;
}

// Each warp writes one span of the output.
__global__ void __launch_bounds__(PP_COUNTING_FILL_THREADS) fill_keys(const Arguments arguments)
{
    await_stream();
    const u64 count = resolve(arguments.count);
    const u32 runs = arguments.runs[CODES];
    const Cut cut(arguments.out, count);
    if (const u64 loose = cut.loose(grid_thread()); loose < count)
        arguments.out[loose] = Cursor{arguments.runs, 0, runs - 1}.seek(loose);

    const u32 span = arguments.thread_vectors * WARP * Keys::ITEMS;
    const u64 begin = cut.head + grid_thread() / WARP * span;
    const u64 end = min(begin + span, cut.head + cut.vectors * Keys::ITEMS);
    if (begin >= end)
        return;
    const u32 bound = run_at(arguments.runs, runs, lane() < WARP / 2 ? begin : end - 1);
    Cursor cursor{arguments.runs, from_lane(bound, 0), from_lane(bound, WARP - 1)};
    for (u64 at = begin + lane() * Keys::ITEMS; at < end; at += WARP * Keys::ITEMS) {
        const u32 first = cursor.seek(at);
        Keys keys = Keys::of([&](int) { return first; });
        if (!cursor.covers(at + Keys::ITEMS - 1))
            keys = Keys::of([&](int i) { return cursor.step(at + i); });
        keys.store<Caching::DEFAULT>(arguments.out + at);
    }
}

} // namespace pp::counting_sort

pp_counting_sort_kernels pp_counting_sort_16()
{
    using namespace pp::counting_sort;
    return {pp::address_of(count_keys), pp::address_of(list_runs), pp::address_of(fill_keys)};
}
