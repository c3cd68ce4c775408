// Sorts each bucket on chip and writes it to the output. Reads and writes each item once.
//
// A counting sort on the bucket's highest varying bits leaves about one key a bin, and each key
// then ranks itself within its bin. Crowded bins would make that quadratic, so they get radix
// passes instead. For pairs, either way yields each rank's source, through which the values then
// move.
#pragma once

#include "kernels/sort/bins.cuh"
#include "kernels/sort/stable_rank.cuh"
#include "kernels/sort/values.cuh"

namespace pp::sort
{

template <class I>
struct Finisher {
    using Key = typename I::Key;
    using C = typename I::C;
    static constexpr int COUNT = PP_SORT_BUCKET_KEYS;
    static constexpr u32 WINDOW_KEYS = PP_SORT_RANK_WINDOW;

    struct Shared {
        C warp_varying[WARP];
        u32 warp_totals[WARP];
        u32 squares;
    };

    const Arguments &arguments;
    Shared &shared;
    const Bucket bucket;
    const WarpStriped<COUNT> layout{bucket.count};

    // Dynamic shared memory, with margins before the tallies and after the keys and sources.
    u32 *const tallies = dynamic_shared<u32>() + 4;
    const Bins bins{tallies};
    Key *const staged = reinterpret_cast<Key *>(tallies + blockDim.x / WARP * DIGITS);
    u16 *sources = reinterpret_cast<u16 *>(reinterpret_cast<C *>(staged) + blockDim.x * COUNT +
                                           WINDOW_KEYS); // pairs: where each staged key came from
    u16 *next_sources = sources + blockDim.x * COUNT + WINDOW_KEYS;

    PP_DEVICE void sort()
    {
        C codes[COUNT];
        const C varying = load(codes);
        const Digit bin = Digit::top(varying, Bins::bits());
        const bool bins_settle_all = !I::PAIRS && bin.shift == 0;
        const u32 passes = bit_length(varying) / PP_SORT_DIGIT_BITS + 1;

        const u32 rivals = count_into_bins(codes, bin);
        const bool by_passes =
            !bins_settle_all && rivals > bucket.count * passes * PP_SORT_RIVALS_PER_PASS;
        if (by_passes)
            sort_by_passes(codes, varying);
        else
            stage_in_bins(codes, bin);

        write_keys(bin, !by_passes && !bins_settle_all);
        if constexpr (I::PAIRS)
            write_values();
    }

  private:
    // Counts the codes from the bucket's least, so that a range across a power of two is no wider.
    // Returns the bits in which they then differ.
    PP_DEVICE C load(C (&codes)[COUNT]) const
    {
        const C least = bucket.least_code;
        const C some_code = I::load_code(arguments, bucket.array, bucket.begin) - least;
        if (I::PAIRS)
            prefetch_values(arguments, bucket.array, bucket.begin, bucket.count);
        I::load_codes(codes, layout, arguments, bucket.array, bucket.begin);
        __syncthreads(); // the block's last bucket is written
        bins.clear();
        if (threadIdx.x == 0)
            shared.squares = 0;

        C varying = 0;
        unrolled<COUNT>([&](int i) { codes[i] -= least; });
        layout.each([&](int i, size_t) { varying |= codes[i] ^ some_code; });
        return block_or(varying, shared.warp_varying);
    }

    // Returns about how many comparisons ranking within the bins would take.
    PP_DEVICE u32 count_into_bins(C (&codes)[COUNT], Digit bin) const
    {
        layout.each([&](int i, size_t) { bins.advance(bin(codes[i])); });
        __syncthreads();
        const u32 squares = warp_inclusive_sum(bins.lay_out(shared.warp_totals));
        if (lane() == WARP - 1)
            atomicAdd(&shared.squares, squares);
        __syncthreads();
        forget_derived(codes);
        return shared.squares;
    }

    PP_DEVICE void stage_in_bins(const C (&codes)[COUNT], Digit bin) const
    {
        layout.each([&](int i, size_t source) {
            const u32 position = bins.advance(bin(codes[i]));
            staged[position] = codes[i];
            if (I::PAIRS)
                sources[position] = source;
        });
        if (threadIdx.x < WINDOW_KEYS) {
            staged[bucket.count + threadIdx.x] = Key(~Key(0));
            if (I::PAIRS)
                sources[bucket.count + threadIdx.x] = u16(~0u);
        }
        __syncthreads();
    }

    // Stable passes from the lowest varying bit up.
    PP_DEVICE void sort_by_passes(C (&codes)[COUNT], u64 varying)
    {
        const StableRank<COUNT> rank{tallies, layout};
        if (I::PAIRS)
            layout.each([&](int i, size_t position) {
                sources[position] = position;
                staged[position] = codes[i];
            });
        __syncthreads(); // equal keys take no pass
        while (varying) {
            const Digit digit(__ffsll(varying) - 1, PP_SORT_DIGIT_BITS);
            const auto digit_of = [&](int i) { return digit(codes[i]); };
            rank.count(digit_of);
            rank.lay_out(shared.warp_totals);
            forget_derived(codes);
            rank.place(digit_of, [&](int i, u32 position) {
                staged[position] = codes[i];
                if (I::PAIRS)
                    next_sources[position] = sources[layout.first + i * WARP];
            });
            __syncthreads();
            layout.each([&](int i, size_t position) { codes[i] = staged[position]; });
            swap_sources();
            varying &= ~(u64(digit.mask) << digit.shift);
        }
    }

    PP_DEVICE void swap_sources()
    {
        u16 *const old = sources;
        sources = next_sources;
        next_sources = old;
    }

    // The window may reach past the bin: later bins hold greater keys, and the margin no lesser.
    PP_DEVICE u32 rank_of(u32 position, Digit bin) const
    {
        const C code = staged[position];
        const u32 begin = bins.end(int(bin(code)) - 1), size = bins.end(bin(code)) - begin;
        [[maybe_unused]] const u32 source = I::PAIRS ? sources[position] : 0;
        const Key *rivals = staged + begin;
        const auto precedes = [&](u32 i) -> u32 {
            if constexpr (I::PAIRS)
                return is_less<C>(rivals[i], sources[begin + i], code, source);
            else
                return is_less<C>(rivals[i], i, code, position - begin);
        };
        u32 rank = begin;
        unrolled<WINDOW_KEYS>([&](int i) { rank += precedes(i); });
#pragma unroll 1
        for (u32 i = WINDOW_KEYS; i < size; i++)
            rank += precedes(i);
        return rank;
    }

    // For pairs it also leaves `sources` in the final order.
    PP_DEVICE void write_keys(Digit bin, bool needs_ranking)
    {
        Key *out = I::keys(arguments, PP_SORT_OUTPUT, bucket.begin);
        const auto each_ranked = [&](auto put) {
#pragma unroll 2
            for (u32 position = threadIdx.x; position < bucket.count; position += blockDim.x) {
                const C code = staged[position];
                const u32 rank = needs_ranking ? rank_of(position, bin) : position;
                if (I::PAIRS && needs_ranking)
                    next_sources[rank] = sources[position];
                put(rank, code + C(bucket.least_code));
            }
        };
        if constexpr (I::PAIRS) {
            // A code does not say which zero or NaN a float was, nor what the mask left out.
            const bool decodable = !arguments.order.infinity && Key(~arguments.mask) == 0;
            const IntegerCodec<Key> codec{C(arguments.order.flip)};
            each_ranked([&](u32 rank, C code) {
                if (decodable)
                    out[rank] = codec.decode(code);
            });
            if (needs_ranking)
                swap_sources();
            if (!decodable)
                permute(Plane<Key>{out, I::keys(arguments, bucket.array, bucket.begin), 1});
        } else {
            with_codec<Key>(arguments.order, [&](auto codec) {
                each_ranked([&](u32 rank, C code) { out[rank] = codec.decode(code); });
            });
        }
    }

    // The keys' place holds no unit wider than 4 bytes.
    PP_DEVICE void write_values() const
    {
        each_value_plane<u32>(arguments, PP_SORT_OUTPUT, bucket.begin, bucket.array, bucket.begin,
                              [&](auto plane) { permute(plane); });
    }

    // It may be in place.
    template <class T>
    PP_DEVICE void permute(Plane<T> plane) const
    {
        T *unsorted = reinterpret_cast<T *>(staged);
        T items[COUNT] = {};
        layout.each([&](int i, size_t at) { items[i] = plane.read(at); });
        __syncthreads();
        layout.each([&](int i, size_t at) { unsorted[at] = items[i]; });
        __syncthreads();
        layout.each([&](int, size_t at) { plane.write(at, unsorted[sources[at]]); });
    }
};

template <class I>
__global__ void __launch_bounds__(512, PP_SORT_FINISH_BLOCKS(sizeof(typename I::Key), I::PAIRS))
    finish_buckets(const __grid_constant__ Arguments arguments)
{
    __shared__ typename Finisher<I>::Shared shared;
    const u32 size_class = arguments.bucket_class;
    const u64 buckets = arguments.agenda ? arguments.agenda->buckets[size_class] : arguments.runs;
    for (u64 index = blockIdx.x; index < buckets; index += gridDim.x) {
        const Bucket bucket = arguments.agenda
                                  ? Bucket::unpacked(arguments.buckets[size_class][index])
                                  : Bucket::whole_row(arguments, index);
        if (bucket.count > 0)
            Finisher<I>{arguments, shared, bucket}.sort();
    }
}

} // namespace pp::sort
