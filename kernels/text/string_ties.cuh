// Sorts the ties that the string sort's keys leave. Each is cut into *chunks*, which are sorted on
// chip. A tie of several chunks has a prefix that the sample missed, and is finished by merges.
#pragma once

#include "kernels/text/string_tile.cuh"

namespace pp::strings
{

constexpr u32 CHUNK = PP_CHUNK_STRINGS;

__global__ void __launch_bounds__(PP_TEXT_THREADS) find_ties(const pp_string_arguments state)
{
    await_stream();
    const pp_strings &strings = state.strings;
    const u32 count = u32(resolve(strings.count));
    if (grid_thread() == 0)
        *state.longest_tie = 0;
    for (u64 at = grid_thread(); at < count; at += grid_threads()) {
        const Tie tie = tie_at(state.keys, {0, count}, u32(at), 0);
        state.tie_lengths[at] = tie.length;
        if (tie.length == 1)
            continue;
        const u32 start = strings.starts_out[at];
        const u32 pivot = strings.starts_out[tie.first + pp_pivot_index(tie.length, 0)];
        const u32 depth = pp_tie_depth(&strings.text, state.keys[at], CODE_BITS);
        state.to[at] = {pp_string_code(&strings.text, start, pivot, depth, CODE_BITS), start,
                        tie.first};
    }
}

// The first place from `at` on that no chunk reaches over.
PP_DEVICE u32 next_cut(const pp_string_arguments &state, u32 count, u32 at)
{
    const u32 length = at < count ? state.tie_lengths[at] : 1;
    if (length == 1)
        return min(at, count);
    const u32 first = state.from[at].tie_first;
    return first + min((at - first + CHUNK - 1) / CHUNK * CHUNK, length);
}

// True if the string at this place of the tile is in a tie.
PP_DEVICE bool load_place(Tile &tile, const pp_string_arguments &state, u32 begin, u32 at)
{
    const u32 length = state.tie_lengths[begin + at];
    if (length == 1) {
        tile.ties[at] = {};
        return false;
    }
    const pp_tied_string mine = state.from[begin + at];
    const u32 in_tie = begin + at - mine.tie_first;
    const u32 in_chunk = in_tie % CHUNK;
    tile.ties[at] = {u16(at - in_chunk), u16(min(length - (in_tie - in_chunk), CHUNK))};
    tile.starts[at] = mine.start;
    tile.words[0][at] = word_of(mine.code, at);
    if (in_tie == CHUNK)
        atomicMax(state.longest_tie, length);
    return true;
}

__global__ void __launch_bounds__(PP_CHUNK_THREADS) sort_chunks(const pp_string_arguments state)
{
    await_stream();
    const u32 count = u32(resolve(state.strings.count));
    const u32 begin = next_cut(state, count, blockIdx.x * CHUNK);
    const u32 size = next_cut(state, count, (blockIdx.x + 1) * CHUNK) - begin;
    Tile &tile = *dynamic_shared<Tile>();
    bool has_ties = false;
    for (u32 at = threadIdx.x; at < size; at += blockDim.x)
        has_ties |= load_place(tile, state, begin, at);

    sort_tile(tile, size, has_ties, state.strings.text, [&](Outcome found) {
        if (found.tie.length > 1)
            return;
        const u32 place = begin + found.at;
        if (state.tie_lengths[place] > CHUNK)
            state.to[place] = state.from[begin + found.number];
        else
            state.strings.starts_out[place] = tile.starts[found.number];
    });
}

// How many strings of the other run precede `mine`; equal ones do if that run is the earlier. The
// first probe is its nearest string, which settles at once runs that are in order or all equal.
// The bytes that `mine` shares with the strings at both bounds are not compared again.
PP_DEVICE u32 count_ahead(const pp_string_arguments &state, pp_tied_string mine, OtherRun run)
{
    const pp_string_text &text = state.strings.text;
    const bool ends = pp_code_ends(mine.code);
    u64 shared_below = ends ? 0 : pp_tie_depth(&text, mine.code, CODE_BITS);
    u64 shared_above = shared_below;
    u32 low = 0;
    u32 high = run.length;
    for (u32 probe = run.is_earlier ? high - 1 : 0; low < high; probe = (low + high) / 2) {
        const pp_tied_string other = state.from[run.first + probe];
        pp_comparison found = {(mine.code > other.code) - (mine.code < other.code),
                               min(shared_below, shared_above)};
        if (found.sign == 0 && !ends)
            found = pp_compare_strings(&text, mine.start, other.start, found.offset);
        if (found.sign > 0 || (found.sign == 0 && run.is_earlier)) {
            low = probe + 1;
            shared_below = found.offset;
        } else {
            high = probe;
            shared_above = found.offset;
        }
    }
    return low;
}

__global__ void __launch_bounds__(PP_TEXT_THREADS) merge(const pp_string_arguments state)
{
    await_stream();
    const u32 width = state.width;
    if (*state.longest_tie <= width)
        return;
    const u64 count = resolve(state.strings.count);
    for (u64 at = grid_thread(); at < count; at += grid_threads()) {
        const u32 length = state.tie_lengths[at];
        if (length <= width)
            continue;
        const pp_tied_string mine = state.from[at];
        const OtherRun run({mine.tie_first, length}, u32(at), width);
        const u32 place = run.least_place + count_ahead(state, mine, run);
        if (length <= 2 * width)
            state.strings.starts_out[place] = mine.start;
        else
            state.to[place] = mine;
    }
}

} // namespace pp::strings
