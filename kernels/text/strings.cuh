// The string sort: a radix sort by the first 8 bytes, then a merge sort within each tie, in which a
// string finds its place by a binary search of the other run. It follows no paper. These are the
// steps around the radix sort. A merge level moves 36 bytes for a string that takes part, else 4.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/text/strings.h"

namespace pp::strings
{

constexpr u32 THREADS = PP_TEXT_THREADS;

__global__ void __launch_bounds__(THREADS) make_keys(const pp_string_arguments state)
{
    const u64 count = resolve(state.count);
    for (u64 at = grid_thread(); at < count; at += grid_threads())
        state.keys[at] = pp_string_key(&state.text, state.starts_in[at], 0);
}

__global__ void __launch_bounds__(THREADS) find_ties(const pp_string_arguments state)
{
    const u32 count = u32(resolve(state.count));
    for (u64 at = grid_thread(); at < count; at += grid_threads()) {
        const pp_tie tie = pp_tie_at(&state.text, state.keys, count, u32(at));
        state.tie_lengths[at] = tie.length;
        if (tie.length > 1) {
            const u32 start = state.starts_out[at];
            state.tied[0][at] = {pp_string_key(&state.text, start, PP_WINDOW_BYTES), start,
                                 tie.first};
        }
    }
}

// How many strings of the other run precede `mine`; equal ones do if that run is the earlier. The
// first probe is its nearest string, which settles at once runs that are in order or all equal.
PP_DEVICE u32 count_ahead(const pp_string_text &text, pp_tied_string mine,
                          const pp_tied_string *run, u32 length, bool is_earlier)
{
    u32 low = 0;
    u32 high = length;
    for (u32 probe = is_earlier ? length - 1 : 0; low < high; probe = (low + high) / 2) {
        const pp_tied_string other = run[probe];
        if (pp_string_precedes(&text, is_earlier ? mine : other, is_earlier ? other : mine) !=
            is_earlier)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

__global__ void __launch_bounds__(THREADS) merge(const pp_string_arguments state)
{
    const u64 count = resolve(state.count);
    const u32 width = 1u << state.level;
    const pp_tied_string *from = state.level % 2 ? state.tied[1] : state.tied[0];
    pp_tied_string *to = state.level % 2 ? state.tied[0] : state.tied[1];
    for (u64 at = grid_thread(); at < count; at += grid_threads()) {
        const u32 length = state.tie_lengths[at];
        if (length <= width)
            continue;
        const pp_tied_string mine = from[at];
        const u32 in_tie = u32(at) - mine.tie_first;
        const u32 other_run = min((in_tie & ~(width - 1)) ^ width, length);
        const u32 ahead = count_ahead(state.text, mine, from + mine.tie_first + other_run,
                                      min(width, length - other_run), in_tie & width);
        const u32 place = mine.tie_first + (in_tie & ~width) + ahead;
        if (length <= 2 * width)
            state.starts_out[place] = mine.start;
        else
            to[place] = mine;
    }
}

} // namespace pp::strings
