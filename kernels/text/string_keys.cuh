// The string sort's keys: the number of a nearby *splitter*, above the string's code against it.
// The splitters are a sorted sample. A prefix that many strings share is likely in the sample, so
// their keys hold the bytes after it, and one sort of the keys leaves only short ties.
#pragma once

#include "kernels/text/string_tile.cuh"

namespace pp::strings
{

// One string from each of `samples` equal parts, at a hashed place, so that no period misleads.
PP_DEVICE u32 sampled_start(const pp_strings &strings, u32 count, u32 samples, u32 number)
{
    const u32 part = count / samples;
    return strings.starts_in[number * part + __umulhi(part, u32(pp_mix(number, sizeof number)))];
}

PP_DEVICE u32 first_pivot(const pp_strings &strings, u32 count, u32 samples)
{
    return sampled_start(strings, count, samples, pp_pivot_index(samples, 0));
}

// Also records the first rounds, for make_keys to follow.
__global__ void __launch_bounds__(PP_SAMPLE_THREADS) sort_sample(const pp_string_arguments state)
{
    await_stream();
    const pp_strings &strings = state.strings;
    const u32 count = u32(resolve(strings.count));
    const u32 samples = pp_string_samples(count);
    Tile &tile = *dynamic_shared<Tile>();
    for (u32 at = threadIdx.x; at < samples; at += blockDim.x) {
        const u32 start = sampled_start(strings, count, samples, at);
        const u32 pivot = first_pivot(strings, count, samples);
        tile.starts[at] = start;
        tile.ties[at] = {0, u16(samples)};
        tile.words[0][at] = word_of(pp_string_code(&strings.text, start, pivot, 0, CODE_BITS), at);
    }
    sort_tile(tile, samples, samples > 0, strings.text, [&](Outcome found) {
        if (found.round < PP_SAMPLE_ROUNDS) {
            state.sample_codes[found.round * samples + found.at] = found.code;
            state.sample_ties[found.round * samples + found.at] = found.tie;
        }
        if (found.tie.length == 1)
            state.splitters[found.at] = tile.starts[found.number];
    });
}

struct Nearby {
    u32 splitter;
    u64 code; // against the last pivot; the splitter too shares the bytes before its offset
};

// Takes a string through the sample's rounds, as if it had been in them, until it ties with no more
// than one splitter. A greater string never gets a lesser splitter.
PP_DEVICE Nearby find_splitter(const pp_string_arguments &state, u32 samples, u32 start, u32 pivot)
{
    const pp_string_text &text = state.strings.text;
    Tie tie = {0, samples};
    for (u32 round = 0, depth = 0;; round++) {
        const uint64_t *codes = state.sample_codes + round * samples;
        const u64 code = pp_string_code(&text, start, pivot, depth, CODE_BITS);
        const u32 less = count_less(codes + tie.first, tie.length, code);
        const u32 at = tie.first + less;
        // Of two neighbours, the one towards the pivot exists, and has the longer match.
        if (less == tie.length || codes[at] != code)
            return {at - pp_code_is_greater(code, CODE_BITS), code};
        const pp_sample_tie next = state.sample_ties[round * samples + at];
        if (next.length == 1 || round + 1 == PP_SAMPLE_ROUNDS)
            return {at, pp_code_ends(code) ? pp_pivot_code(CODE_BITS) : code};
        tie = {at, next.length};
        pivot = next.pivot;
        depth = pp_tie_depth(&text, code, CODE_BITS);
    }
}

__global__ void __launch_bounds__(PP_TEXT_THREADS) make_keys(const pp_string_arguments state)
{
    await_stream();
    const pp_strings &strings = state.strings;
    const u32 count = u32(resolve(strings.count));
    if (grid_thread() >= count)
        return;
    const u32 samples = pp_string_samples(count);
    const u32 pivot = first_pivot(strings, count, samples);
    for (u64 at = grid_thread(); at < count; at += grid_threads()) {
        const u32 start = strings.starts_in[at];
        Nearby nearby = find_splitter(state, samples, start, pivot);
        if (nearby.code != pp_pivot_code(CODE_BITS))
            nearby.code = pp_string_code(&strings.text, start, state.splitters[nearby.splitter],
                                         pp_code_offset(nearby.code, CODE_BITS), CODE_BITS);
        state.keys[at] = u64(nearby.splitter) << CODE_BITS | nearby.code;
    }
}

} // namespace pp::strings
