// Sorts the ties of a tile on chip, in as many rounds as they need. A round is a merge sort of each
// tie by its codes, in which a string finds its place by a binary search of the other run.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/text/strings.h"

namespace pp::strings
{

constexpr u32 CODE_BITS = PP_STRING_CODE_BITS;
constexpr u32 NUMBER_BITS = 64 - CODE_BITS;
static_assert(PP_TILE_STRINGS <= 1 << NUMBER_BITS);

using Tile = pp_string_tile;

struct Tie {
    u32 first, length;
};

// A string's number keeps the sort stable, and makes its word unlike any other.
PP_DEVICE u64 word_of(u64 code, u32 number)
{
    return code << NUMBER_BITS | number;
}

PP_DEVICE u32 number_in(u64 word)
{
    return u32(word) % (1 << NUMBER_BITS);
}

PP_DEVICE u32 count_less(const uint64_t *sorted, u32 length, u64 word)
{
    u32 low = 0;
    for (u32 high = length; low < high;) {
        const u32 probe = (low + high) / 2;
        if (sorted[probe] < word)
            low = probe + 1;
        else
            high = probe;
    }
    return low;
}

// Galloping search: how many of the `room` sorted words next to `word`, in `direction`, equal it
// from bit `shift` up.
PP_DEVICE u32 equal_neighbours(const uint64_t *word, int direction, u32 room, u32 shift)
{
    const auto reaches = [=](u32 distance) {
        return distance <= room && (word[direction * int(distance)] ^ *word) >> shift == 0;
    };
    u32 equal = 0;
    u32 step = 1;
    for (; reaches(equal + step); step *= 2)
        equal += step;
    for (step /= 2; step > 0; step /= 2)
        if (reaches(equal + step))
            equal += step;
    return equal;
}

// The tie at a place of `sorted`, whose words have their codes from bit `shift` up. A string that
// is in its final place is a tie of one.
PP_DEVICE Tie tie_at(const uint64_t *words, Tie sorted, u32 at, u32 shift)
{
    if (pp_code_ends(words[at] >> shift))
        return {at, 1};
    const u32 before = equal_neighbours(words + at, -1, at - sorted.first, shift);
    const u32 after = equal_neighbours(words + at, 1, sorted.first + sorted.length - 1 - at, shift);
    return {at - before, before + 1 + after};
}

// The run that the string at `at` is merged with, when a tie's runs have `width` strings.
struct OtherRun {
    u32 first, length;
    u32 least_place; // of that string, which it gets if it precedes them all
    bool is_earlier;

    PP_DEVICE OtherRun(Tie tie, u32 at, u32 width)
    {
        const u32 in_tie = at - tie.first;
        const u32 begin = min((in_tie & ~(width - 1)) ^ width, tie.length);
        first = tie.first + begin;
        length = min(width, tie.length - begin);
        least_place = tie.first + (in_tie & ~width);
        is_earlier = in_tie & width;
    }
};

// One level of the merge sort. True if this thread has a tie that needs another.
PP_DEVICE bool merge_words(Tile &tile, u32 size, u32 side, u32 width)
{
    bool needs_more = false;
    for (u32 at = threadIdx.x; at < size; at += blockDim.x) {
        const pp_tile_tie tie = tile.ties[at];
        if (tie.length == 0)
            continue;
        const u64 word = tile.words[side][at];
        const OtherRun run({tie.first, tie.length}, at, width);
        const u32 ahead = count_less(tile.words[side] + run.first, run.length, word);
        tile.words[side ^ 1][run.least_place + ahead] = word;
        needs_more |= tie.length > 2 * width;
    }
    return needs_more;
}

// What a round found at a place. If the tie has one string, that is there to stay.
struct Outcome {
    u32 round, at, number;
    u64 code;
    pp_sample_tie tie;
};

// Splits the sorted ties into those of the next round, and codes their strings. True if this thread
// has any.
template <class Report>
PP_DEVICE bool regroup(Tile &tile, u32 size, u32 side, u32 round, const pp_string_text &text,
                       Report report)
{
    const uint64_t *words = tile.words[side];
    bool has_ties = false;
    for (u32 at = threadIdx.x; at < size; at += blockDim.x) {
        const pp_tile_tie old = tile.ties[at];
        if (old.length == 0)
            continue;
        const Tie tie = tie_at(words, {old.first, old.length}, at, NUMBER_BITS);
        const u32 pivot_at = tie.first + pp_pivot_index(tie.length, round + 1);
        const u32 pivot = tile.starts[number_in(words[pivot_at])];
        const u32 number = number_in(words[at]);
        const u64 code = words[at] >> NUMBER_BITS;
        report(Outcome{round, at, number, code, {tie.length, pivot}});

        tile.ties[at] = {u16(tie.first), u16(tie.length > 1 ? tie.length : 0)};
        if (tie.length > 1) {
            const u32 depth = pp_tie_depth(&text, code, CODE_BITS);
            tile.words[side ^ 1][at] = word_of(
                pp_string_code(&text, tile.starts[number], pivot, depth, CODE_BITS), number);
            has_ties = true;
        }
    }
    return has_ties;
}

// For the whole block, whose threads have each filled in places of the tile, with their words on
// side 0, and say whether any of those is in a tie. The results go to `report`.
template <class Report>
PP_DEVICE void sort_tile(Tile &tile, u32 size, bool has_ties, const pp_string_text &text,
                         Report report)
{
    u32 side = 0;
    for (u32 round = 0; __syncthreads_or(has_ties); round++) {
        bool needs_more = true;
        for (u32 width = 1; needs_more; width *= 2, side ^= 1)
            needs_more = __syncthreads_or(merge_words(tile, size, side, width));
        has_ties = regroup(tile, size, side, round, text, report);
        side ^= 1;
    }
}

} // namespace pp::strings
