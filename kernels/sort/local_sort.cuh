// The local sort: a block sorts a bucket in shared memory. Reads and writes each item once.
//
// A counting sort into bins that divide the bucket's range evenly leaves about one key in each, and
// each key then ranks itself within its bin by comparisons. Crowded bins would make that quadratic,
// so such a bucket takes LSD passes. For pairs, both yield the permutation by which the values
// move.
#pragma once

#include "kernels/block/range.cuh"
#include "kernels/sort/bins.cuh"
#include "kernels/sort/bucket_numbers.cuh"
#include "kernels/sort/local_lsd.cuh"
#include "kernels/sort/values.cuh"

namespace pp::sort
{

// How ranking breaks a tie between equal codes. An item's *source* is its place in the input.
enum class Ties {
    SETTLED,     // no ranking: the codes are in order already
    BY_POSITION, // by the place in the bin, as any order will do for keys alone
    BY_SOURCE,   // by the source, stored in a separate array
    PACKED       // by the source, packed below the code, so that equal keys spread over the bins
};

template <class I>
struct LocalSorter {
    using Key = typename I::Key;
    using C = typename I::C;
    using Space = BucketSpace<I>;
    static constexpr int COUNT = Space::COUNT;

    struct Shared {
        Range<C> warp_ranges[WARP];
        C warp_varying[WARP];
        u32 warp_totals[WARP];
        u32 squares;
        Key *out;
        C base; // a staged code is an offset from this
        // For pairs, an offset's key is `base_key` plus `slope` times the offset, unless that is 0.
        C base_key;
        int slope;
    };

    const Arguments &arguments;
    Shared &shared;
    const Bucket bucket;
    const WarpStriped<COUNT> layout{bucket.count};
    const Bins bins{Space::histogram()};

    PP_DEVICE void sort() const
    {
        C codes[COUNT];
        const Range<C> range = load(codes);
        const C span = range.high - range.low;
        const bool packs = I::PAIRS && pp_bit_length(span) + source_bits() <= 8 * sizeof(C);
        const u32 shift = packs ? source_bits() : 0;
        unrolled<COUNT>([&](int i) {
            codes[i] = (codes[i] - range.low) << shift | (packs ? layout.first + i * WARP : 0);
        });
        const EvenBins<C> bin(span << shift | (packs ? bucket.count - 1 : 0));
        if (threadIdx.x == blockDim.x - 1) // whose warp has the fewest keys
            describe_offsets(range);
        const u32 comparisons = count_into_bins(codes, bin);
        const auto outweighs = [&](u32 bits) {
            return !bin.is_one_to_one() &&
                   comparisons > bucket.count * digits_in(bits) * PP_SORT_COMPARISONS_PER_PASS;
        };
        u32 bits = pp_bit_length(span) + 1;
        if (sizeof(C) == 8 && bits > 32 && outweighs(PP_SORT_LEADING_BITS))
            bits = guess_deciding_bits(codes, bin, shift, bits);

        if (outweighs(bits)) {
            sort_crowded(codes, shift, span, bits);
            write_keys<Ties::SETTLED>(bin);
        } else if constexpr (!I::PAIRS) {
            stage_in_bins<Ties::BY_POSITION>(codes, bin);
            if (bin.is_one_to_one())
                write_keys<Ties::SETTLED>(bin);
            else
                write_keys<Ties::BY_POSITION>(bin);
        } else if (sizeof(Key) <= 2 || packs) {
            stage_in_bins<Ties::PACKED>(codes, bin);
            write_keys<Ties::PACKED>(bin);
        } else {
            stage_in_bins<Ties::BY_SOURCE>(codes, bin);
            write_keys<Ties::BY_SOURCE>(bin);
        }

        if (I::PAIRS && !shared.slope)
            permute(known_global(shared.out), I::keys(arguments, bucket.array, bucket.begin), 1);
        if (I::PAIRS && arguments.value_bytes)
            write_values();
    }

  private:
    PP_DEVICE u32 source_bits() const
    {
        return pp_bit_length(bucket.count - 1);
    }

    PP_DEVICE Range<C> load(C (&codes)[COUNT]) const
    {
        if (I::PAIRS)
            prefetch_values(arguments, bucket.array, bucket.begin, bucket.count);
        I::load_stored(codes, layout, arguments, bucket.array, bucket.begin);
        __syncthreads(); // the previous bucket no longer needs shared memory
        bins.clear();
        if (threadIdx.x == 0) {
            shared.squares = 0;
            shared.out = I::keys(arguments, PP_SORT_OUTPUT, bucket.begin);
            if (I::PAIRS)
                shared.base_key = codes[0]; // any key, until describe_offsets()
        }
        I::to_codes(codes, arguments, bucket.array);
        Range<C> range = Range<C>::empty();
        layout.each([&](int i, size_t) { range.add({codes[i], codes[i]}); });
        return range.of_block(shared.warp_ranges);
    }

    // A pair's code loses the bits outside the mask, and which zero or NaN a float was. Such keys
    // are permuted like values. The others step up or down by one as their codes do.
    PP_DEVICE void describe_offsets(Range<C> range) const
    {
        shared.base = range.low;
        if constexpr (I::PAIRS) {
            const pp_order &order = arguments.order;
            const C key = shared.base_key;
            C codes[] = {key, 0, C(order.infinity + 1)};
            I::to_codes(codes, arguments, PP_SORT_INPUT);
            const bool is_lossy = Key(~arguments.mask) ||
                                  (order.infinity && (range.has(codes[1]) || range.has(codes[2])));
            const bool is_negative = order.infinity && key >> (8 * sizeof(Key) - 1);
            shared.slope = is_lossy ? 0 : is_negative == (order.flip & 1) ? 1 : -1;
            shared.base_key = key - C(shared.slope) * (codes[0] - range.low);
        }
    }

    // Returns about how many comparisons ranking within the bins would take.
    PP_DEVICE u32 count_into_bins(C (&codes)[COUNT], EvenBins<C> bin) const
    {
        layout.each([&](int i, size_t) { bins.advance(bin(codes[i])); });
        __syncthreads();
        const u32 squares = warp_inclusive_sum(bins.scan(shared.warp_totals));
        if (lane() == WARP - 1)
            atomicAdd(&shared.squares, squares);
        __syncthreads();
        forget_derived(codes);
        return shared.squares;
    }

    // Where repeated keys crowd the bins, the leading bits of wide codes may put them in order.
    // This judges how many by the least difference between a key and one that stands for its bin.
    // Only each thread's first key stands; what other bins still hold is seldom close. Contains
    // barriers.
    PP_DEVICE u32 guess_deciding_bits(const C (&codes)[COUNT], EvenBins<C> bin, u32 shift,
                                      u32 bits) const
    {
        u64 *const of_bins = reinterpret_cast<u64 *>(Space::codes());
        if (layout.has(0))
            atomicExch(&of_bins[bin(codes[0])], codes[0]);
        __syncthreads();
        Range<C> differences = Range<C>::empty();
        layout.each([&](int i, size_t) {
            differences.add({C(((of_bins[bin(codes[i])] ^ codes[i]) >> shift) - 1), 0});
        });
        const C least = differences.of_block(shared.warp_ranges).low;
        const u32 seen = bits - min(pp_bit_length(least), bits);
        return min(max(seen + PP_SORT_UNSEEN_BITS, u32(PP_SORT_LEADING_BITS)), bits);
    }

    // LSD passes over the leading `bits`, and over all if those were too few. They skip the bits
    // that do not vary, which offsets from a round base keep constant.
    PP_DEVICE void sort_crowded(const C (&codes)[COUNT], u32 shift, C span, u32 bits) const
    {
        const C lift = shared.base & low_bits(pp_bit_length(span));
        C varying = 0;
        layout.each([&](int i, size_t position) {
            const C offset = (codes[i] >> shift) + lift;
            Space::codes()[position] = offset;
            varying |= offset ^ lift;
        });
        varying = block_or(varying, shared.warp_varying);
        if (threadIdx.x == 0) {
            shared.base -= lift;
            if (I::PAIRS)
                shared.base_key -= C(shared.slope) * lift;
        }

        const u32 whole_digits = digits_in(bits) * PP_SORT_DIGIT_BITS;
        C sorted = varying & ~low_bits(max(pp_bit_length(varying), whole_digits) - whole_digits);
#pragma unroll 1
        for (bool is_first = true;; is_first = false, sorted = varying) {
            sort_by_lsd<I>(bucket.count, sorted, is_first, shared.warp_totals);
            if (sizeof(C) < 8 || sorted == varying || is_in_order())
                return;
        }
    }

    PP_DEVICE bool is_in_order() const
    {
        bool descends = false;
#pragma unroll 1
        for (u32 i = threadIdx.x + 1; i < bucket.count; i += blockDim.x)
            descends |= Space::codes()[i] < Space::codes()[i - 1];
        return !__syncthreads_or(descends);
    }

    template <Ties TIES>
    PP_DEVICE void stage_in_bins(const C (&codes)[COUNT], EvenBins<C> bin) const
    {
        layout.each([&](int i, size_t source) {
            const u32 position = bins.advance(bin(codes[i]));
            Space::codes()[position] = codes[i];
            if (TIES == Ties::BY_SOURCE)
                Space::sources(1)[position] = source;
        });
        if (threadIdx.x < Space::MARGIN) {
            Space::codes()[bucket.count + threadIdx.x] = typename Space::Slot(~C(0));
            if (TIES == Ties::BY_SOURCE)
                Space::sources(1)[bucket.count + threadIdx.x] = u16(~0u);
        }
        __syncthreads();
    }

    // The unrolled window may pass the bin's end. That is harmless: nothing there precedes the key.
    template <Ties TIES>
    PP_DEVICE u32 rank_of(u32 position, C code, EvenBins<C> bin) const
    {
        const u32 begin = bins.end(int(bin(code)) - 1), size = bins.end(bin(code)) - begin;
        const u32 tie = TIES == Ties::BY_SOURCE ? Space::sources(1)[position] : position - begin;
        const auto *bin_codes = Space::codes() + begin;
        const auto precedes = [&](u32 i) -> u32 {
            const u32 other_tie = TIES == Ties::BY_SOURCE ? Space::sources(1)[begin + i] : i;
            return TIES == Ties::PACKED ? bin_codes[i] < code
                                        : is_less<C>(bin_codes[i], other_tie, code, tie);
        };
        u32 rank = begin;
        unrolled<PP_SORT_RANK_WINDOW>([&](int i) { rank += precedes(i); });
        // Wide codes come here with long bins, as their LSD passes are many.
        constexpr int STEP = sizeof(C) == 8 ? PP_SORT_RANK_WINDOW : 1;
#pragma unroll 1
        for (u32 first = PP_SORT_RANK_WINDOW; first < size; first += STEP)
            unrolled<STEP>([&](int i) { rank += precedes(first + i); });
        return rank;
    }

    // For pairs it also stores the permutation, and skips keys that it cannot decode.
    template <Ties TIES>
    PP_DEVICE void write_keys(EvenBins<C> bin) const
    {
        Key *out = known_global(shared.out);
        const u32 shift = TIES == Ties::PACKED ? source_bits() : 0;
        const auto write = [&](bool is_decodable, auto key_at) {
#pragma unroll PP_SORT_RANK_UNROLL
            for (u32 position = threadIdx.x; position < bucket.count; position += blockDim.x) {
                const C code = Space::codes()[position];
                const u32 rank =
                    TIES == Ties::SETTLED ? position : rank_of<TIES>(position, code, bin);
                if (TIES == Ties::PACKED)
                    Space::sources(0)[rank] = code & ((1u << shift) - 1);
                if (TIES == Ties::BY_SOURCE)
                    Space::sources(0)[rank] = Space::sources(1)[position];
                if (is_decodable)
                    out[rank] = key_at(code >> shift);
            }
        };
        if constexpr (I::PAIRS) {
            const C base_key = shared.base_key, slope = shared.slope;
            write(slope != 0, [&](C offset) { return base_key + slope * offset; });
        } else {
            const C base = shared.base;
            with_codec<Key>(arguments.order, [&](auto codec) {
                write(true, [&](C offset) { return codec.decode(base + offset); });
            });
        }
    }

    // Values pass through the codes' shared memory, 4 bytes or 1 byte of each at a time.
    PP_DEVICE void write_values() const
    {
        const Values values(arguments, PP_SORT_OUTPUT, bucket.begin, bucket.array, bucket.begin);
        if (!values.from) {
            __syncthreads();
            for (u32 at = threadIdx.x; at < bucket.count; at += blockDim.x)
                values.write_position(at, Space::sources(0)[at]);
        } else if (arguments.value_unit == 1) {
            for (u32 byte = 0; byte < arguments.value_bytes; byte++)
                permute_bytes(values.to + byte, values.from + byte, arguments.value_bytes);
        } else {
            for (u32 word = 0; word < arguments.value_bytes / sizeof(u32); word++) {
                u32 stride = arguments.value_bytes / sizeof(u32);
                forget_derived(stride);
                permute(values.to_as<u32>() + word, values.from_as<u32>() + word, stride);
            }
        }
    }

    // `to` may be `from`.
    template <class T>
    PP_DEVICE void permute(T *to, const T *from, u32 stride) const
    {
        T *unsorted = reinterpret_cast<T *>(Space::codes());
        T items[COUNT] = {};
        layout.each([&](int i, size_t at) { items[i] = __ldcs(from + u32(at) * stride); });
        __syncthreads();
        layout.each([&](int i, size_t at) { unsorted[at] = items[i]; });
        __syncthreads();
        layout.each(
            [&](int, size_t at) { to[u32(at) * stride] = unsorted[Space::sources(0)[at]]; });
    }

    // The same in less code, for values that are narrow or misaligned.
    PP_DEVICE void permute_bytes(u8 *to, const u8 *from, u32 stride) const
    {
        u8 *unsorted = reinterpret_cast<u8 *>(Space::codes());
        __syncthreads();
        for (u32 at = threadIdx.x; at < bucket.count; at += blockDim.x)
            unsorted[at] = from[at * stride];
        __syncthreads();
        for (u32 at = threadIdx.x; at < bucket.count; at += blockDim.x)
            to[at * stride] = unsorted[Space::sources(0)[at]];
    }
};

template <class I>
__global__ void __launch_bounds__(PP_SORT_LOCAL_MAX_THREADS,
                                  PP_SORT_LOCAL_BLOCKS(sizeof(typename I::Key), I::PAIRS))
    sort_buckets(const __grid_constant__ Arguments arguments)
{
    __shared__ typename LocalSorter<I>::Shared shared;
    await_stream();
    if (I::PAIRS && checks_numbers<I>(arguments))
        check_uncounted_numbers(arguments);
    const u32 size_class = arguments.bucket_class;
    const u32 buckets = arguments.queues ? arguments.queues->buckets[size_class] : arguments.runs;
    for (u32 index = blockIdx.x; index < buckets; index += gridDim.x) {
        const Bucket bucket = arguments.queues
                                  ? Bucket::unpacked(arguments.buckets[size_class][index])
                                  : Bucket::whole_row(arguments, index);
        if (bucket.count > 0)
            LocalSorter<I>{arguments, shared, bucket}.sort();
    }
}

} // namespace pp::sort
