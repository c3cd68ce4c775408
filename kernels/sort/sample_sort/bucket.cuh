// Sorts a chunk of a bucket in shared memory. Reads and writes each item once.
//
// A counting sort puts the words into small bins, in which each then ranks itself by comparisons.
// The bins are spaced evenly between the bucket's splitters, which suits any smooth distribution.
// If that crowds them, a random sample of the chunk cuts it into intervals, each with evenly spaced
// bins of its own.
#pragma once

#include "kernels/block/registers.cuh"
#include "kernels/sort/sample_sort/permute.cuh"
#include "kernels/sort/sample_sort/pieces.cuh"
#include "kernels/sort/sample_sort/words.cuh"

namespace pp::sample_sort
{

// A bitonic sort of the words of the first `count` threads, a power of two. Contains barriers.
template <class C>
PP_DEVICE Word<C> sort_across_threads(Word<C> own, u32 count, Words<C> exchanged)
{
    const bool takes_part = threadIdx.x < count;
    const auto exchange = [&](Word<C> other, u32 distance, u32 run) {
        const u32 keeps_greater = threadIdx.x & run ? ~threadIdx.x : threadIdx.x;
        if ((other < own) != bool(keeps_greater & distance))
            own = other;
    };
    const auto within_warp = [&](u32 run) {
#pragma unroll
        for (u32 distance = WARP / 2; distance > 0; distance /= 2)
            if (distance < run)
                exchange({__shfl_xor_sync(ALL_LANES, own.code, distance),
                          __shfl_xor_sync(ALL_LANES, own.tag, distance)},
                         distance, run);
    };
    if (takes_part)
        unrolled<4>([&](int step) { within_warp(2 << step); });
#pragma unroll 1
    for (u32 run = WARP; run <= count; run *= 2) {
        __builtin_assume(run >= WARP);
#pragma unroll 1
        for (u32 distance = run / 2; distance >= WARP; distance /= 2) {
            if (takes_part)
                exchanged.set(threadIdx.x, own);
            __syncthreads();
            if (takes_part)
                exchange(exchanged[threadIdx.x ^ distance], distance, run);
            __syncthreads();
        }
        if (takes_part)
            within_warp(run);
    }
    return own;
}

template <class Key>
struct ChunkSorter {
    using C = Code<Key>;
    static constexpr int ITEMS = PP_BUCKET_THREAD_KEYS(sizeof(Key)), BATCH = PP_BUCKET_BATCH;
    static constexpr u32 WINDOW = PP_BUCKET_RANK_WINDOW, MAX_THREADS = PP_BUCKET_MAX_KEYS / ITEMS;
    static_assert(PP_BUCKET_THREAD_BINS * sizeof(u16) == sizeof(uint4));

    const Arguments &arguments;
    const Row<Key> &row;
    const u32 chunk_begin;
    const u32 room = blockDim.x * ITEMS;

    // See pp_bucket_shared_bytes(). A bin has a 16-bit count and later its start; one more ends the
    // last.
    uint4 *const counters = dynamic_shared<uint4>();
    Pieces pieces{reinterpret_cast<u32 *>(counters + blockDim.x + 1)};
    const Words<C> staged{reinterpret_cast<u64 *>(pieces.runs + room / WARP), room + WINDOW};
    u16 *const ranks = staged.template end<u16>();

    u32 count = 0;
    // A warp has whole batches, so the chunk is padded with words that stay at its end.
    u32 padded = 0;
    // A word's tag is its position in the chunk, above its bin.
    C codes[ITEMS];
    u32 bins[ITEMS]; // above each, once counted, the number of items that came to the bin earlier

    // Contains barriers.
    PP_DEVICE void find_pieces()
    {
        counters[threadIdx.x] = uint4();
        pieces.find(arguments, row, chunk_begin, room);
        count = min(pieces.bucket_count - chunk_begin, room);
        padded = (count + BATCH * WARP - 1) / (BATCH * WARP) * (BATCH * WARP);
    }

    // No key has a greater code than `last_key`, which pads. Returns whether any of this thread's
    // keys cannot be decoded from its code.
    PP_DEVICE bool load_codes(C last_key)
    {
        const Key *in = row.keys(arguments.scratch);
        each([&](int i, u32 first, int rows) {
            const u32 source = pieces.source_in_chunk(first, rows);
            codes[i] = last_key;
            if (first + rows * WARP < count)
                codes[i] = in[source];
        });
        return row.encode([&](auto body) { each([&](int i, u32, int) { body(codes[i]); }); });
    }

    // Spreads the range from the code `least` to `greatest` over the bins. Where it is short, the
    // position serves as a code's fraction, so that equal keys spread out too.
    PP_DEVICE void choose_even_bins(C least, C greatest)
    {
        const u32 range_bits = pp_bit_length(greatest - least);
        const auto fraction = [&](C code, u32 below) -> u32 {
            if (sizeof(C) == 8 && range_bits > 32)
                return u32((code - least) >> (range_bits - 32));
            return __funnelshift_rc(below, u32(code - least), range_bits);
        };
        const u32 scale = quotient_below(blockDim.x * PP_BUCKET_THREAD_BINS << 16,
                                         (fraction(greatest, ~0u) >> 16) + 1);
        const u32 per_position = quotient_below(~0u, padded);
        each([&](int i, u32 first, int rows) {
            bins[i] = __umulhi(fraction(codes[i], (first + rows * WARP) * per_position), scale);
        });
    }

    // Contains barriers.
    PP_DEVICE void choose_sampled_bins(C least, C greatest)
    {
        const u32 wanted = min(max(count / PP_BUCKET_KEYS_PER_SPLITTER, WARP), blockDim.x);
        const Tree<C> tree{{staged.template end<u64>(), blockDim.x}, pp_bit_length(wanted - 1)};
        const u32 leaves = 1u << tree.levels;
        const u32 leaf_bin_bits =
            pp_bit_length(blockDim.x * PP_BUCKET_THREAD_BINS - 1) - tree.levels;

        // Sort a sample. The staged words then give way to the least word of each interval.
        each([&](int i, u32 first, int rows) {
            staged.set(first + rows * WARP, word(i, first, rows));
        });
        counters[threadIdx.x] = uint4();
        __syncthreads();
        const u32 drawn = draw_position(threadIdx.x % leaves, 1u << (32 - tree.levels), count,
                                        arguments.seed + blockIdx.x * MAX_THREADS);
        Word<C> start = staged[drawn];
        __syncthreads();
        start = sort_across_threads(start, leaves, tree.nodes);
        if (threadIdx.x == 0) {
            start = {least, 0};
            staged.set(leaves, {greatest, padded << 16});
        }
        if (threadIdx.x < leaves) {
            tree.set(threadIdx.x, start);
            staged.set(threadIdx.x, start);
        }
        __syncthreads();

        // An interval's bins go by the code, or by the position if it has one code. The shift that
        // picks a bin goes in the low bits of the tag, with a flag for the latter.
        constexpr u32 BY_POSITION = 64;
        if (threadIdx.x < leaves) {
            const Word<C> end = staged[threadIdx.x + 1];
            const bool by_position = end.code == start.code;
            const u32 bits =
                pp_bit_length(by_position ? C(end.tag - start.tag) : C(end.code - start.code));
            staged.set(leaves + 1 + threadIdx.x,
                       {start.code, start.tag + (by_position ? BY_POSITION : 0) +
                                        max(bits, leaf_bin_bits) - leaf_bin_bits});
        }
        __syncthreads();

        each_batch([&](int batch, u32 first) {
            Word<C> words[BATCH];
            unrolled<BATCH>([&](int i) { words[i] = word(batch + i, first, i); });
            tree.search(bins + batch, words, [](int, bool, u32) {});
            unrolled<BATCH>([&](int i) {
                const Word<C> interval = staged[leaves + 1 + bins[batch + i]];
                const C distance = interval.tag & BY_POSITION
                                       ? C(words[i].tag - (interval.tag & ~0xFFFFu))
                                       : C(words[i].code - interval.code);
                bins[batch + i] = (bins[batch + i] << leaf_bin_bits) +
                                  u32(distance >> interval.tag % BY_POSITION);
            });
        });
    }

    // Turns the bins' counts into starts, and returns whether they are crowded. Contains barriers.
    PP_DEVICE bool count_bins()
    {
        __shared__ u32 totals[WARP];
        constexpr u32 COUNT_BITS = 14, MOST_PAIRS = (1u << (32 - COUNT_BITS)) / MAX_THREADS - 1;
        static_assert(PP_BUCKET_MAX_KEYS < 1 << COUNT_BITS);
        u32 pairs = 0;
        each([&](int i, u32, int) {
            const u32 half = bins[i] * 16;
            const u32 both = atomicAdd(reinterpret_cast<u32 *>(counters) + bins[i] / 2,
                                       __funnelshift_l(0, 1, half));
            const u32 earlier = u16(__funnelshift_r(both, 0, half));
            pairs += earlier;
            bins[i] += earlier << 16;
        });
        __syncthreads();

        const uint4 counts = counters[threadIdx.x];
        const u32 own = (counts.x + counts.y + counts.z + counts.w) * 0x10001 >> 16;
        const BlockSums sums = block_sums(min(pairs, MOST_PAIRS) << COUNT_BITS | own, totals);
        u32 start = sums.earlier % (1u << COUNT_BITS);
        const auto two_starts = [&](u32 two_counts) {
            const u32 starts = start * 0x10001 + (two_counts << 16);
            start += two_counts * 0x10001 >> 16;
            return starts;
        };
        counters[threadIdx.x] = {two_starts(counts.x), two_starts(counts.y), two_starts(counts.z),
                                 two_starts(counts.w)};
        if (threadIdx.x == 0)
            counters[blockDim.x].x = padded;
        __syncthreads();
        constexpr u32 PADDING_PAIRS = BATCH * WARP * BATCH * WARP / 2;
        return sums.total >> COUNT_BITS > count * PP_BUCKET_PAIRS_PER_KEY + PADDING_PAIRS;
    }

    PP_DEVICE void stage_in_bins() const
    {
        each([&](int i, u32 first, int rows) {
            const u32 bin = bins[i] & 0xFFFF;
            staged.set(bin_start(bin) + (bins[i] >> 16),
                       {codes[i], word(i, first, rows).tag + bin});
        });
        if (threadIdx.x < WINDOW)
            staged.set(padded + threadIdx.x, Word<C>::greatest());
    }

    // Neighbouring lanes take neighbouring words, so they mostly read the same bin, and their
    // stores nearly coalesce. A window may pass the bin's end, where nothing precedes the word.
    PP_DEVICE void rank_and_store_keys(bool is_lossy) const
    {
        Key *const out = row.keys(arguments.out) + out_begin();
        const u32 decoded = is_lossy ? 0 : count;
        with_codec<Key>(arguments.order, [&](auto codec) {
#pragma unroll 1
            for (u32 slot = threadIdx.x; slot < padded; slot += blockDim.x) {
                const Word<C> own = staged[slot];
                const u32 bin = own.tag & 0xFFFF, end = bin_start(bin + 1);
                u32 rank = bin_start(bin), other = rank;
#pragma unroll 1
                do
                    unrolled<WINDOW>([&](int i) { staged[other + i].count_if_less(own, rank); });
                while ((other += WINDOW) < end);
                ranks[own.tag >> 16] = u16(rank);
                if (rank < decoded)
                    out[rank] = Key(codec.decode(own.code));
            }
        });
    }

    // The values, and the keys if they were not decoded.
    PP_DEVICE void store_by_ranks(bool is_lossy) const
    {
#pragma unroll 1
        for (int array = is_lossy ? 0 : 1; array < (arguments.value_bytes ? 2 : 1); array++) {
            void *const to = array ? row.values(arguments.out, out_begin())
                                   : static_cast<void *>(row.keys(arguments.out) + out_begin());
            const void *from = array ? row.values(arguments.scratch)
                                     : static_cast<void *>(row.keys(arguments.scratch));
            __builtin_assume(from);
            Permutation{ranks, staged.words, count}.move(
                to, from, array ? arguments.value_bytes : sizeof(Key),
                !array || arguments.value_unit == arguments.value_bytes,
                [&](u32 first, int rows) { return pieces.source_in_chunk(first, rows); });
        }
    }

  private:
    // A little less than a / b, in a few instructions.
    PP_DEVICE static u32 quotient_below(u32 a, u32 b)
    {
        return u32(__fdividef(float(a), float(b)) * 0.9999f);
    }

    PP_DEVICE Word<C> word(int item, u32 first, int rows) const
    {
        return {codes[item], (first + rows * WARP) << 16};
    }

    PP_DEVICE u32 out_begin() const
    {
        return pieces.bucket_begin + chunk_begin;
    }

    PP_DEVICE u32 bin_start(u32 bin) const
    {
        return reinterpret_cast<const u16 *>(counters)[bin];
    }

    // Calls body(the batch's first item, its position), in all lanes together.
    template <class Body>
    PP_DEVICE void each_batch(Body body) const
    {
        u32 first = warp() * BATCH * WARP + lane();
        forget_derived(first); // or every position would hold a register throughout
#pragma unroll
        for (int batch = 0; batch < ITEMS; batch += BATCH, first += BATCH * blockDim.x) {
            if (first >= padded)
                break;
            body(batch, first);
        }
    }

    // Calls body(item, first, rows), for the item at position `first` + 32 `rows`.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        each_batch([&](int batch, u32 first) {
            unrolled<BATCH>([&](int i) { body(batch + i, first, i); });
        });
    }
};

} // namespace pp::sample_sort
