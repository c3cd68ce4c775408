// Move-to-front coding (Bentley, Sleator, Tarjan and Wei, "A Locally Adaptive Data Compression
// Scheme", 1986), in independent chunks. The list at a chunk's start is the symbols ordered by
// their last occurrences, so where CUDPP scans partial lists, we take a max-scan of 256 times.
// Reads each byte twice and writes it once.
#pragma once

#include "kernels/coding/recency.cuh"

namespace pp::mtf
{

constexpr int LOADS = PP_MTF_LOADS_IN_FLIGHT;

struct Chunk {
    u64 number, begin;
    u32 length;

    PP_DEVICE explicit Chunk(const pp_mtf_arguments &arguments)
        : number(grid_thread() / WARP), begin(number * arguments.chunk_bytes)
    {
        const u64 count = resolve(arguments.count);
        length = u32(min(count - min(begin, count), u64(arguments.chunk_bytes)));
    }
};

// Times below PP_SYMBOLS stand before the input, and put the initial list in ascending order.
PP_DEVICE u64 first_time(u32 symbol)
{
    return PP_SYMBOLS - 1 - symbol;
}

// Times within a block count from 1, so that 0 can mean "not seen".
PP_DEVICE u64 full_time(const pp_mtf_arguments &arguments, u32 time_in_block)
{
    return PP_SYMBOLS + u64(blockIdx.x) * PP_CODING_WARPS * arguments.chunk_bytes + time_in_block;
}

// Goes backward, so only a symbol's first sighting needs atomics. Spare lanes reread byte 0.
PP_DEVICE void note_last_times(u32 *times, const u8 *in, u32 length, u32 time_of_first)
{
#pragma unroll 1
    for (int end = int(length); end > 0; end -= LOADS * WARP) {
        const auto position = [&](int i) { return max(end - 1 - int(i * WARP + lane()), 0); };
        u32 symbols[LOADS];
        u32 unseen = 0;
        unrolled<LOADS>([&](int i) { symbols[i] = in[position(i)]; });
        unrolled<LOADS>([&](int i) { unseen |= times[symbols[i]] == 0; });
        __syncwarp();
        if (unseen)
            unrolled<LOADS>(
                [&](int i) { atomicMax(&times[symbols[i]], time_of_first + position(i)); });
        __syncwarp();
    }
}

__global__ void __launch_bounds__(PP_CODING_THREADS) find_last(const pp_mtf_arguments arguments)
{
    __shared__ u32 times[PP_CODING_WARPS][PP_SYMBOLS];
    const u32 symbol = threadIdx.x;
    unrolled<PP_CODING_WARPS>([&](int w) { times[w][symbol] = 0; });
    __syncthreads();

    const Chunk chunk(arguments);
    note_last_times(times[warp()], arguments.in + chunk.begin, chunk.length,
                    1 + warp() * arguments.chunk_bytes);
    __syncthreads();

    u32 *chunk_times = arguments.chunk_times + u64(blockIdx.x) * PP_CODING_WARPS * PP_SYMBOLS;
    u32 latest = 0;
    unrolled<PP_CODING_WARPS>([&](int w) {
        chunk_times[w * PP_SYMBOLS + symbol] = latest;
        latest = max(latest, times[w][symbol]);
    });
    arguments.block_times[symbol * arguments.blocks + blockIdx.x] =
        latest ? full_time(arguments, latest) : 0;
}

__global__ void __launch_bounds__(PP_CODING_THREADS) carry(const pp_mtf_arguments arguments)
{
    const u32 symbol = u32(grid_thread() / WARP);
    u64 *times = arguments.block_times + symbol * arguments.blocks;
    u64 latest = first_time(symbol);
#pragma unroll 1
    for (u32 block = lane(); block - lane() < arguments.blocks; block += WARP) {
        const bool exists = block < arguments.blocks;
        u64 time = max(latest, exists ? times[block] : 0);
        whole_warp<cub::WarpScan<u64>>().InclusiveScan(
            time, time, [](u64 a, u64 b) { return max(a, b); }, latest);
        if (exists)
            times[block] = time;
    }
}

PP_DEVICE u64 time_before(const pp_mtf_arguments &arguments, const Chunk &chunk, u32 symbol)
{
    const u32 in_block = arguments.chunk_times[chunk.number * PP_SYMBOLS + symbol];
    const u64 before_block = blockIdx.x
                                 ? arguments.block_times[symbol * arguments.blocks + blockIdx.x - 1]
                                 : first_time(symbol);
    return in_block ? full_time(arguments, in_block) : before_block;
}

// Sorts the symbols by counting: all times differ, so a slot is the number of earlier times.
PP_DEVICE void start_list(Recency &list, u64 *times, const pp_mtf_arguments &arguments,
                          const Chunk &chunk)
{
    u64 mine[LANE_SYMBOLS];
    u32 earlier[LANE_SYMBOLS] = {};
    unrolled<LANE_SYMBOLS>([&](int i) {
        times[i * WARP + lane()] = mine[i] = time_before(arguments, chunk, i * WARP + lane());
    });
    __syncwarp();
#pragma unroll PP_MTF_SORT_UNROLL
    for (u32 other = 0; other < PP_SYMBOLS; other++)
        unrolled<LANE_SYMBOLS>([&](int i) { earlier[i] += times[other] < mine[i]; });
    unrolled<LANE_SYMBOLS>([&](int i) { list.slots[i * WARP + lane()] = u16(earlier[i]); });
    list.hold_first_slots();
}

__global__ void __launch_bounds__(PP_CODING_THREADS, PP_MTF_MULTIPROCESSOR_BLOCKS)
    encode(const pp_mtf_arguments arguments)
{
    __shared__ u64 times[PP_CODING_WARPS][PP_SYMBOLS];
    __shared__ Recency lists[PP_CODING_WARPS];
    Recency &list = lists[warp()];
    const Chunk chunk(arguments);
    if (chunk.length == 0)
        return;
    start_list(list, times[warp()], arguments, chunk);

    const u8 *in = arguments.in + chunk.begin;
    u8 *out = arguments.out + chunk.begin;
    const auto load = [&](u32 at) -> u32 { return at < chunk.length ? in[at] : 0; };
    u32 symbol = load(lane()), free_word = LANE_SYMBOLS;
#pragma unroll 1
    for (u32 first = 0; first < chunk.length; first += WARP) {
        const u32 at = first + lane();
        const u32 next_symbol = load(at + WARP);
        const u32 position = list.move_to_front(symbol, free_word);
        if (at < chunk.length)
            out[at] = u8(position);
        if (++free_word == WARP) {
            list.close_gaps();
            free_word = LANE_SYMBOLS;
        }
        symbol = next_symbol;
    }
}

} // namespace pp::mtf
