// Expansion: each item has a count of outputs, and each output learns its owner and its rank within
// that owner. This is the job of a load-balancing search (Baxter, moderngpu), done without the
// scanned counts in memory and without a search for each thread.
//
// 1. expand_tile() scans a tile's counts, finds where its outputs start by decoupled look-back, and
//    writes them. It leaves out every whole *piece*: an aligned run of PIECE outputs
//    that all belong to the tile. So no block writes as much as two pieces.
// 2. expand_pieces(), in a second kernel, gives each such piece to a block, which finds the piece's
//    tile and scans its counts again.
//
// A `Job` says what is counted and written:
//
//   THREADS, ITEMS            of a block, and of a thread: neighbouring ones
//   PIECE                     enough outputs to pay for loading their tile again
//   VECTOR, ROWS              a thread stores ROWS vectors of VECTOR neighbouring outputs at once
//   Count, Rank               unsigned types; a count is at most PP_TOO_MANY_OUTPUTS
//   count()                   of the items
//   wants_ranks()
//   prefetch(tiling, tiles)   as Tiling::prefetch_ahead()
//   load(counts, ranks, item) the counts and first ranks from `item` on; counts past the end are 0
//   store(outputs)            takes an array of ROWS Outputs<Job>
#pragma once

#include "kernels/block/expansion.h"
#include "kernels/block/look_back.cuh"
#include "kernels/block/vector.cuh"
#include "lib/items/outputs.h"

namespace pp::expansion
{

// One vector of outputs.
template <class Job>
struct Outputs {
    using Rank = typename Job::Rank;
    int64_t position; // of the first
    u32 lead, length; // the first is `lead` outputs into a range of `length`, or wraps below it
    u64 first_item;   // of the tile
    u32 items[Job::VECTOR]; // their owners, within the tile
    const Rank *rank_bases;
    Rank place; // of the first, among the tile's outputs

    PP_DEVICE u64 owner(int i) const
    {
        return first_item | items[i];
    }

    // Only for a job that wants ranks.
    PP_DEVICE Rank rank(int i) const
    {
        return rank_bases[items[i]] + place + i;
    }

    PP_DEVICE bool has(int i) const
    {
        return lead + i < length;
    }

    PP_DEVICE bool has_all() const
    {
        return has(0) && has(Job::VECTOR - 1);
    }
};

// A tile's counts, in registers, and the means to write any range of its outputs.
//
// Outputs are written a *window* at a time. Every item puts its number, a *mark*, at its first
// output in the window and at the start of each *row* that it reaches into: a row is a vector for
// each lane. A warp then needs only its row's marks, as an output's owner is the last mark so far.
template <class Job>
class Tile
{
    static constexpr int ITEMS = Job::ITEMS, VECTOR = Job::VECTOR, WARPS = Job::THREADS / WARP;
    static constexpr int ROW = WARP * VECTOR, WINDOW = WARPS * PP_EXPANSION_WINDOW_ROWS * ROW;
    using Rank = typename Job::Rank;

    struct alignas(VECTOR * sizeof(u16)) Marks {
        u16 of[VECTOR];
    };

  public:
    static constexpr u32 SIZE = Job::THREADS * ITEMS;

    struct Storage {
        // 0 stands for no mark and for item 0 alike, since that follows no other.
        alignas(PP_VECTOR_BYTES) u16 marks[WINDOW];
        // Added to an output's place among the tile's, these give its rank.
        alignas(PP_VECTOR_BYTES) Rank rank_bases[SIZE];
        u64 warp_totals[WARPS];
    };

    u64 total = 0; // of the tile's counts

    // Contains one barrier.
    PP_DEVICE Tile(const Job &job, Storage &storage, u32 index)
        : job(job), storage(storage), first_item(u64(index) * SIZE)
    {
        Rank ranks[ITEMS];
        job.load(counts, ranks, first_item + threadIdx.x * ITEMS);
        clear_marks();
        scan_counts();
        if (job.wants_ranks()) {
            Rank place = Rank(own_start);
            unrolled<ITEMS>([&](int i) {
                storage.rank_bases[threadIdx.x * ITEMS + i] = ranks[i] - place;
                place += Rank(counts[i]);
            });
        }
    }

    // From the whole block: writes the outputs from `begin` up to `end`, given where the tile's
    // start. Ends with a barrier, unless there are none.
    PP_DEVICE void write(u64 start, u64 begin, u64 end, u32 skew) const
    {
        if (begin >= end)
            return;
        int from = (begin + skew) % WARP; // aligns the rows in memory
        for (int64_t window = begin - from; window < int64_t(end); window += WINDOW, from = 0) {
            const int to = int(min(end - window, u64(WINDOW)));
            place_marks(start + own_start - window, from, to);
            __syncthreads();
#pragma unroll 1
            for (int row = warp() * Job::ROWS; row * ROW < to; row += WARPS * Job::ROWS) {
                Outputs<Job> outputs[Job::ROWS];
                unrolled<Job::ROWS>([&](int i) {
                    const int at = (row + i) * ROW + lane() * VECTOR;
                    outputs[i] = {
                        window + at, u32(at - from),     u32(to - from),           first_item,
                        {},          storage.rank_bases, Rank(window - start) + at};
                    find_owners(outputs[i].items, at);
                });
                job.store(outputs);
            }
            __syncthreads();
        }
    }

  private:
    const Job &job;
    Storage &storage;
    u64 first_item;
    typename Job::Count counts[ITEMS];
    u64 own_start = 0, own_total = 0; // of the thread's outputs, among the tile's

    PP_DEVICE void clear_marks() const
    {
        uint4 *vectors = reinterpret_cast<uint4 *>(storage.marks);
        unrolled<sizeof storage.marks / sizeof(uint4) / Job::THREADS>(
            [&](int i) { vectors[i * Job::THREADS + threadIdx.x] = {}; });
    }

    PP_DEVICE void scan_counts()
    {
        unrolled<ITEMS>([&](int i) { own_total += counts[i]; });
        const u64 inclusive = warp_inclusive_sum(own_total);
        if (lane() == WARP - 1)
            storage.warp_totals[warp()] = inclusive;
        __syncthreads();
        unrolled<WARPS>([&](int other) {
            if (other == int(warp()))
                own_start = total;
            total += storage.warp_totals[other];
        });
        own_start += inclusive - own_total;
    }

    // The thread's outputs start `at` that place in the window, of which `from` up to `to` is used.
    PP_DEVICE void place_marks(int64_t at, int from, int to) const
    {
        if (at >= to || at + int64_t(own_total) <= from)
            return;
        int begin = int(max(at, int64_t(from)));
        unrolled<ITEMS>([&](int i) {
            at += counts[i];
            const int end = int(min(max(at, int64_t(from)), int64_t(to)));
#pragma unroll 1
            for (int place = begin; place < end; place = (place | (ROW - 1)) + 1)
                storage.marks[place] = u16(threadIdx.x * ITEMS + i);
            begin = end;
        });
    }

    // From a whole warp, for one row. The lane's vector is `at` that place in the window. Clears
    // its marks for the next.
    PP_DEVICE void find_owners(u32 (&owners)[VECTOR], int at) const
    {
        Marks &shared = *reinterpret_cast<Marks *>(storage.marks + at);
        const Marks marks = shared;
        shared = {};
        u32 last = 0;
        unrolled<VECTOR>([&](int i) { last = max(last, u32(marks.of[i])); });
        const u32 marked_below = __ballot_sync(ALL_LANES, last) & lanes_below();
        const u32 before = from_lane(last, 31 - __clz(marked_below));
        u32 owner = marked_below ? before : 0;
        unrolled<VECTOR>([&](int i) { owners[i] = owner = max(owner, u32(marks.of[i])); });
    }

    static_assert((SIZE & (SIZE - 1)) == 0 && SIZE <= 1 << 13, "a mark and a total fit");
    static_assert(PP_EXPANSION_WINDOW_ROWS % Job::ROWS == 0);
};

struct AddOutputs {
    using Sum = u64;

    PP_DEVICE static Sum neutral()
    {
        return 0;
    }

    PP_DEVICE Sum operator()(Sum a, Sum b) const
    {
        return pp_add_outputs(a, b);
    }
};

// From one warp. Returns where the tile's outputs start, and records that for the second kernel.
PP_DEVICE u64 place_tile(const pp_expansion &expansion, ClaimedTile claimed, u32 tiles, u64 total)
{
    const LookBack<AddOutputs> look_back{expansion.states, claimed};
    look_back.publish(total);
    const u64 earlier = expansion.earlier ? *expansion.earlier : 0;
    const u64 start = pp_add_outputs(earlier, look_back.exclusive_prefix(total));
    const u64 end = pp_add_outputs(start, total);
    const bool is_last = claimed.index == tiles - 1;
    if (lane() <= is_last && expansion.tile_starts)
        expansion.tile_starts[claimed.index + lane()] = lane() ? end : start;
    if (lane() == 0 && is_last && expansion.count_out)
        *expansion.count_out = end;
    if (lane() == 0 && is_last && end >= PP_TOO_MANY_OUTPUTS)
        pp_note_fault(expansion.faults, PP_FAULT_OUTPUTS, 0);
    return start;
}

// The first kernel has a block for each tile.
template <class Job>
PP_DEVICE void expand_tile(const Job &job, const pp_expansion &expansion)
{
    __shared__ typename Tile<Job>::Storage storage;
    __shared__ u64 shared_start;
    constexpr u64 PIECE = Job::PIECE;

    // Claim a tile and scan it.
    start_next_kernel();
    const Tiling tiling(job.count(), Tile<Job>::SIZE, false);
    const ClaimedTile &claimed = claim_tile(
        expansion.states, tiling, 1, [&] { job.prefetch(tiling, expansion.prefetch_tiles); });
    if (claimed.index >= tiling.tiles)
        return;
    const Tile<Job> tile(job, storage, claimed.index);

    // Look back.
    if (warp() == 0) {
        const u64 start = place_tile(expansion, claimed, tiling.tiles, tile.total);
        if (lane() == 0)
            shared_start = start;
    }
    __syncthreads();

    // Write what lies before and after the whole pieces, by one copy of the code.
    const u64 start = shared_start, end = min(start + tile.total, u64(expansion.capacity));
    const u64 pieces_begin = (start + PIECE - 1) / PIECE * PIECE, pieces_end = end / PIECE * PIECE;
    u64 from = start, to = pieces_begin < pieces_end ? pieces_begin : end;
#pragma unroll 1
    for (;; from = pieces_end, to = end) {
        tile.write(start, from, to, expansion.skew);
        if (to == end)
            return;
    }
}

// From the whole block: the last tile that starts at or before `position`, which the first does.
// Each step cuts the range into a part for every thread.
template <int Threads>
PP_DEVICE u32 find_tile(const uint64_t *starts, u32 tiles, u64 position)
{
    u32 first = 0;
    for (u32 choices = tiles; choices > 1;) {
        const u32 part = (choices + Threads - 1) / Threads, own = threadIdx.x * part;
        const u32 reached = __syncthreads_count(own < choices && starts[first + own] <= position);
        first += (reached - 1) * part;
        choices = min(part, choices - (reached - 1) * part);
    }
    return first;
}

// The second kernel runs on any grid, and may be launched early.
template <class Job>
PP_DEVICE void expand_pieces(const Job &job, const pp_expansion &expansion)
{
    __shared__ typename Tile<Job>::Storage storage;
    constexpr u64 PIECE = Job::PIECE;
    await_stream();
    const uint64_t *starts = expansion.tile_starts;
    const u32 tiles = Tiling(job.count(), Tile<Job>::SIZE, false).tiles;
    const u64 end = min(starts[tiles], expansion.capacity);
    for (u64 begin = ((starts[0] + PIECE - 1) / PIECE + blockIdx.x) * PIECE; begin + PIECE <= end;
         begin += gridDim.x * PIECE) {
        const u32 index = find_tile<Job::THREADS>(starts, tiles, begin);
        const u64 start = starts[index];
        if (begin + PIECE <= starts[index + 1])
            Tile<Job>(job, storage, index).write(start, begin, begin + PIECE, expansion.skew);
    }
}

} // namespace pp::expansion
