// Top-k of short rows, a warp each: a bisection of the range of codes, which counts the keys in its
// lower half. Among segments, the warps also queue the longer ones for blocks.
#pragma once

#include "kernels/sort/top_k/cut.cuh"
#include "kernels/sort/top_k/items.cuh"

namespace pp::top_k
{

template <class Key>
struct WarpRow {
    using C = CodeOf<Key>;
    struct alignas(16) Four {
        C codes[4];
    };

    const pp_top_k_call &call;
    const Source<Key> source;
    C *const codes; // padded with the greatest, to whole rounds of Fours
    u32 *const places;
    const u32 length = u32(source.length);

    // Returns the range of this lane's.
    PP_DEVICE Range<C> load_codes() const
    {
        Range<C> range = Range<C>::empty();
#pragma unroll 1
        for (u32 first = lane(); first - lane() < length; first += 4 * WARP) {
            C own[4];
            unrolled<4>(
                [&](int i) { own[i] = bits_of(source.keys[min(first + i * WARP, length - 1)]); });
            Coding<Key>{call}.with_encoder(
                [&](auto encoder) { unrolled<4>([&](int i) { own[i] = encoder(own[i]); }); });
            unrolled<4>([&](int i) {
                range.add({own[i], own[i]});
                codes[first + i * WARP] = first + i * WARP < length ? own[i] : ~C(0);
            });
        }
        __syncwarp();
        return range;
    }

    // For a small k, the greatest of the least codes of k groups of lanes is a close first probe.
    PP_DEVICE Cut<C> bisect(Range<C> of_lane, u32 k) const
    {
        Range<C> range = of_lane.of_warp();
        C least = of_lane.low;
#pragma unroll 1
        for (u32 distance = WARP / 2; distance >= k; distance /= 2) {
            const C other = from_lane(least, lane() ^ distance);
            least = other < least ? other : least;
        }
        C middle = Range<C>{least, least}.of_warp().high;
        middle -= middle == range.high;

        u32 below = 0, through = length;
        for (;;) {
            const Cut<C> cut{range.low, range.high, k - below, through - below};
            if (cut.is_settled(call.kth_only))
                return cut;
            u32 count = 0;
#pragma unroll 1
            for (u32 four = lane(); four * 4 < length; four += WARP) {
                const Four own = reinterpret_cast<const Four *>(codes)[four];
                unrolled<4>([&](int i) { count += own.codes[i] <= middle; });
            }
            count = warp_sum(count);
            if (count >= k)
                range.high = middle, through = count;
            else
                range.low = middle + 1, below = count;
            middle = range.low + (range.high - range.low) / 2;
        }
    }

    // Moves the codes that are taken to the front, and notes their places.
    PP_DEVICE void keep(const Cut<C> &cut) const
    {
        const Quota quota = cut.quota(call.kth_only);
        u32 kept = 0, inside_before = 0;
#pragma unroll 1
        for (u32 place = lane(); place - lane() < length; place += WARP) {
            const C code = codes[place];
            const bool is_inside = place < length && cut.contains(code);
            const u32 inside = __ballot_sync(ALL_LANES, is_inside);
            const u32 number = inside_before + __popc(inside & lanes_below());
            const bool is_taken = is_inside ? number >= quota.first && number < quota.end
                                            : code < cut.low && !call.kth_only;
            const u32 taken = __ballot_sync(ALL_LANES, is_taken);
            __syncwarp();
            if (is_taken) {
                const u32 slot = kept + __popc(taken & lanes_below());
                codes[slot] = code;
                places[slot] = place;
            }
            kept += __popc(taken);
            inside_before += __popc(inside);
        }
        __syncwarp();
    }
};

// From a whole warp.
PP_DEVICE void enqueue(const Arguments &arguments, u64 row, u64 length)
{
    const u32 chunks = u32((length - 1) / arguments.chunk_length + 1);
    const pp_top_k_queue &queue = chunks > 1 ? arguments.split_rows : arguments.whole_rows;
    const u64 first = from_lane(lane() == 0 ? atomicAdd(queue.size, u64(chunks)) : 0, 0);
#pragma unroll 1
    for (u32 chunk = lane(); chunk < chunks && first + chunk < queue.room; chunk += WARP)
        queue.tasks[first + chunk] = {row, chunk, chunks};
}

template <class Key>
__global__ void __launch_bounds__(PP_TOP_K_WARP_THREADS)
    select_in_warps(const __grid_constant__ Arguments arguments)
{
    constexpr u32 WARPS = PP_TOP_K_WARP_THREADS / WARP;
    const pp_top_k_call &call = arguments.call;
    CodeOf<Key> *const codes = dynamic_shared<CodeOf<Key>>();
    u32 *const places = reinterpret_cast<u32 *>(codes + WARPS * arguments.capacity);
    const Team team = {lane(), WARP};

    await_stream();
#pragma unroll 1
    for (u64 number = grid_thread() / WARP; number < call.rows; number += grid_threads() / WARP) {
        const WarpRow<Key> row{call, Source<Key>::of_row(call, number),
                               codes + warp() * arguments.capacity,
                               places + warp() * arguments.capacity};
        const u64 given = pp_top_k_given(&call, row.source.length);
        if (given > 0 && row.source.length > PP_TOP_K_WARP_KEYS) {
            enqueue(arguments, number, row.source.length);
            continue;
        }
        close_row<Key>(call, number, row.source.length, team);
        if (given == 0)
            continue;
        row.keep(row.bisect(row.load_codes(), u32(min(call.k, row.source.length))));
        store_selected(call, Sink<Key>::of_row(call, number), row.source, row.places, u32(given),
                       {row.codes, call.sorts ? u32(given) : 0, 0}, team);
        __syncwarp();
    }
}

} // namespace pp::top_k
