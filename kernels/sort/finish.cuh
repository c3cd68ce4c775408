// Sorts each bucket on chip and writes it to the output. Reads and writes each key once.
//
// A counting sort on the bucket's highest varying bits leaves about one key a bin, and each key then
// ranks itself within its bin. Crowded bins would make that quadratic; a sorting network takes over.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// 16-bit counters, two to a word, after one that stays 0. A bin's counter holds its count, then its
// start, and once its keys are placed its end, which is the next bin's start.
struct Bins {
    static constexpr int VECTORS = PP_SORT_BUCKET_BINS / 8; // of each thread
    static constexpr u32 CROWDED = 256;
    u32 *words;

    PP_DEVICE static u32 bits()
    {
        return 31 - __clz(blockDim.x * PP_SORT_BUCKET_BINS);
    }

    PP_DEVICE uint4 &vector(int i) const
    {
        return reinterpret_cast<uint4 *>(words)[(warp() * VECTORS + i) * WARP + lane()];
    }

    PP_DEVICE void clear() const
    {
        unrolled<VECTORS>([&](int i) { vector(i) = uint4(); });
        if (threadIdx.x == 0)
            words[-1] = 0;
    }

    PP_DEVICE u32 advance(u32 bin) const
    {
        const u32 half = bin % 2 * 16;
        return u16(atomicAdd(&words[bin / 2], 1u << half) >> half);
    }

    PP_DEVICE u32 end(int bin) const
    {
        return reinterpret_cast<const u16 *>(words)[bin];
    }

    // Turns counts into starts. Returns whether this thread saw a crowded bin.
    PP_DEVICE bool lay_out(u32 (&warp_totals)[WARP]) const
    {
        u32 starts[VECTORS], warp_total = 0, any = 0;
        unrolled<VECTORS>([&](int i) {
            const uint4 v = vector(i);
            const u32 total = (v.x + v.y + v.z + v.w) * 0x10001 >> 16;
            const u32 inclusive = warp_inclusive_sum(total);
            starts[i] = warp_total + inclusive - total;
            warp_total += __shfl_sync(ALL_LANES, inclusive, WARP - 1);
            any |= v.x | v.y | v.z | v.w;
        });
        const u32 earlier = sum_of_earlier_warps(warp_total, warp_totals);
        unrolled<VECTORS>([&](int i) {
            u32 start = earlier + starts[i];
            const auto pair_starts = [&](u32 counts) {
                const u32 both = start * 0x10001 + (counts << 16);
                start += counts * 0x10001 >> 16;
                return both;
            };
            const uint4 v = vector(i);
            vector(i) = {pair_starts(v.x), pair_starts(v.y), pair_starts(v.z), pair_starts(v.w)};
        });
        return any & u16(-CROWDED) * 0x10001u;
    }
};

// A bitonic network whose every exchange puts the lesser key first, so any count needs no padding.
template <class Key>
PP_DEVICE void sort_by_network(Key *keys, u32 count)
{
    const u32 exchanges = 1u << bit_length(count - 1) >> 1;
    for (u32 run = 1; run < count; run *= 2) {
        for (u32 distance = run; distance > 0; distance /= 2) {
            const u32 partner = distance == run ? 2 * run - 1 : distance;
            for (u32 exchange = threadIdx.x; exchange < exchanges; exchange += blockDim.x) {
                const u32 low = exchange + (exchange & -distance), high = low ^ partner;
                if (high < count) {
                    const Key a = keys[low], b = keys[high];
                    if (b < a)
                        keys[low] = b, keys[high] = a;
                }
            }
            __syncthreads();
        }
    }
}

template <class Key>
struct Finisher {
    static constexpr int ITEMS = PP_SORT_BUCKET_KEYS;
    using C = Code<Key>;

    struct Shared {
        C warp_varying[WARP];
        u32 warp_totals[WARP];
    };

    const Arguments &arguments;
    Shared &shared;
    Bins bins;
    Key *staged;

    PP_DEVICE void sort(const pp_sort_bucket &bucket) const
    {
        const WarpStriped<ITEMS> layout(bucket.count);
        C codes[ITEMS];
        const C some_code = load_code<Key>(arguments, bucket.array, bucket.begin);
        load_codes<Key>(codes, layout, arguments, bucket.array, bucket.begin);
        __syncthreads(); // the last bucket is written
        bins.clear();
        const Digit bin = Digit::top(varying_bits(codes, layout, some_code), Bins::bits());

        layout.each([&](int i, size_t) { bins.advance(bin(codes[i])); });
        __syncthreads();
        const bool crowded = __syncthreads_or(bins.lay_out(shared.warp_totals));
        layout.each([&](int i, size_t) {
            asm volatile("" : "+r"(*reinterpret_cast<u32 *>(&codes[i])));
            staged[bins.advance(bin(codes[i]))] = codes[i]; });
        __syncthreads();

        const bool bins_mixed = bin.shift > 0;
        if (bins_mixed && crowded)
            sort_by_network(staged, bucket.count);
        write(bucket, bin, bins_mixed && !crowded);
    }

    // Contains a barrier.
    PP_DEVICE C varying_bits(const C (&codes)[ITEMS], const WarpStriped<ITEMS> &layout,
                             C some_code) const
    {
        C varying = 0;
        layout.each([&](int i, size_t) { varying |= codes[i] ^ some_code; });
        varying = warp_or(varying);
        if (lane() == 0)
            shared.warp_varying[warp()] = varying;
        __syncthreads();
        return warp_or(lane() < blockDim.x / WARP ? shared.warp_varying[lane()] : 0);
    }

    PP_DEVICE u32 rank_in_bin(C code, u32 position, u32 bin) const
    {
        const u32 end = bins.end(bin);
        u32 rank = bins.end(int(bin) - 1);
#pragma unroll 1
        for (u32 other = rank; other < end; other++) {
            const C rival = staged[other];
            rank += rival < code || (rival == code && other < position);
        }
        return rank;
    }

    PP_DEVICE void write(const pp_sort_bucket &bucket, Digit bin, bool needs_ranking) const
    {
        Key *out = static_cast<Key *>(arguments.out) + bucket.begin;
        with_codec<Key>(arguments.order, [&](auto codec) {
            for (u32 position = threadIdx.x; position < bucket.count; position += blockDim.x) {
                const C code = staged[position];
                const u32 rank = needs_ranking ? rank_in_bin(code, position, bin(code)) : position;
                out[rank] = codec.decode(code);
            }
        });
    }

    PP_DEVICE void prefetch(const pp_sort_bucket &bucket) const
    {
        constexpr u32 LINE_KEYS = 128 / sizeof(Key);
        const Key *keys = keys_in<Key>(arguments, bucket.array) + bucket.begin;
        for (u32 i = threadIdx.x * LINE_KEYS; i < bucket.count; i += blockDim.x * LINE_KEYS)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(keys + i));
    }
};

template <class Key>
__global__ void __launch_bounds__(PP_SORT_THREADS, PP_SORT_FINISH_BLOCKS(sizeof(Key)))
    finish_buckets(const Arguments arguments)
{
    __shared__ typename Finisher<Key>::Shared shared;
    u32 *bin_words = dynamic_shared<u32>() + 4;
    Key *staged = reinterpret_cast<Key *>(bin_words + blockDim.x * PP_SORT_BUCKET_BINS / 2);
    const Finisher<Key> finisher{arguments, shared, {bin_words}, staged};

    const u32 buckets = arguments.agenda ? arguments.agenda->buckets : 1;
    for (u32 index = blockIdx.x; index < buckets; index += gridDim.x) {
        const pp_sort_bucket bucket =
            arguments.agenda ? arguments.buckets[index]
                             : pp_sort_bucket{0, u32(resolve(arguments.count)), PP_SORT_INPUT};
        if (FPREFETCH && index + gridDim.x < buckets)
            finisher.prefetch(arguments.buckets[index + gridDim.x]);
        if (bucket.count > 0)
            finisher.sort(bucket);
    }
}

} // namespace pp::sort
