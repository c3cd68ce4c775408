// The local sort: a block sorts a bucket in shared memory. Reads and writes each item once.
//
// A counting sort on the highest varying bits leaves about one key in a bin, and each key then
// ranks itself within its bin by comparisons. Crowded bins would make that quadratic, so such a
// bucket takes LSD passes. For pairs, both yield the permutation by which the values then move.
#pragma once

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
    PACKED       // by the source, packed below a code whose high bits do not vary
};

template <class I>
struct LocalSorter {
    using Key = typename I::Key;
    using C = typename I::C;
    using Space = BucketSpace<I>;
    static constexpr int COUNT = Space::COUNT;
    static constexpr u32 SOURCE_BITS = 14, PACKED_BITS = 8 * sizeof(C) - SOURCE_BITS;
    static_assert(PP_SORT_LOCAL_MAX_THREADS * COUNT < 1 << SOURCE_BITS);

    struct Shared {
        C warp_varying[WARP];
        u32 warp_totals[WARP];
        u32 squares;
        Key *out;
        C least_code, packed_base; // what was subtracted from the staged codes
    };

    const Arguments &arguments;
    Shared &shared;
    const Bucket bucket;
    const WarpStriped<COUNT> layout{bucket.count};
    const Bins bins{Space::histogram()};

    PP_DEVICE void sort() const
    {
        C codes[COUNT];
        const C varying = load(codes);
        const Digit bin = Digit::top(varying, Bins::bits());
        const bool bins_settle_all = !I::PAIRS && bin.shift == 0;
        const u32 passes = pp_bit_length(varying) / PP_SORT_DIGIT_BITS + 1;
        const u32 comparisons = count_into_bins(codes, bin);

        if (!bins_settle_all &&
            comparisons > bucket.count * passes * PP_SORT_COMPARISONS_PER_PASS) {
            layout.each([&](int i, size_t position) { Space::codes()[position] = codes[i]; });
            sort_by_lsd<I>(bucket.count, varying, shared.warp_totals);
            write_keys<Ties::SETTLED>(bin);
        } else if constexpr (!I::PAIRS) {
            stage_in_bins<Ties::BY_POSITION>(codes, bin);
            if (bins_settle_all)
                write_keys<Ties::SETTLED>(bin);
            else
                write_keys<Ties::BY_POSITION>(bin);
        } else if (sizeof(Key) <= 2 || varying >> PACKED_BITS == 0) {
            stage_in_bins<Ties::PACKED>(codes, bin);
            write_keys<Ties::PACKED>(Digit(bin.shift + SOURCE_BITS, Bins::bits()));
        } else {
            stage_in_bins<Ties::BY_SOURCE>(codes, bin);
            write_keys<Ties::BY_SOURCE>(bin);
        }

        if (I::PAIRS && !is_decodable())
            permute(known_global(shared.out), I::keys(arguments, bucket.array, bucket.begin), 1);
        if (I::PAIRS && arguments.value_bytes)
            write_values();
    }

  private:
    // A pair's code loses which zero or NaN a float was, and the bits outside the mask. Such keys
    // cannot be rebuilt from their codes, and are permuted like values.
    PP_DEVICE bool is_decodable() const
    {
        return !arguments.order.infinity && Key(~arguments.mask) == 0;
    }

    // Subtracts the bucket's least code, so that a narrow range that straddles a power of two
    // varies in few bits. Returns the bits in which the codes then differ.
    PP_DEVICE C load(C (&codes)[COUNT]) const
    {
        const C least = bucket.least_code;
        const C some_code = I::load_code(arguments, bucket.array, bucket.begin) - least;
        if (I::PAIRS)
            prefetch_values(arguments, bucket.array, bucket.begin, bucket.count);
        I::load_codes(codes, layout, arguments, bucket.array, bucket.begin);
        __syncthreads(); // the previous bucket no longer needs shared memory
        bins.clear();
        if (threadIdx.x == 0) {
            shared.squares = 0;
            shared.out = I::keys(arguments, PP_SORT_OUTPUT, bucket.begin);
            shared.least_code = least;
            shared.packed_base = least + (some_code >> PACKED_BITS << PACKED_BITS);
        }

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
        const u32 squares = warp_inclusive_sum(bins.scan(shared.warp_totals));
        if (lane() == WARP - 1)
            atomicAdd(&shared.squares, squares);
        __syncthreads();
        forget_derived(codes);
        return shared.squares;
    }

    template <Ties TIES>
    PP_DEVICE void stage_in_bins(const C (&codes)[COUNT], Digit bin) const
    {
        layout.each([&](int i, size_t source) {
            const u32 position = bins.advance(bin(codes[i]));
            Space::codes()[position] =
                TIES == Ties::PACKED ? codes[i] << SOURCE_BITS | u32(source) : codes[i];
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
    PP_DEVICE u32 rank_of(u32 position, C code, Digit bin) const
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
#pragma unroll 1
        for (u32 i = PP_SORT_RANK_WINDOW; i < size; i++)
            rank += precedes(i);
        return rank;
    }

    // For pairs it also stores the permutation, and skips keys that it cannot decode.
    template <Ties TIES>
    PP_DEVICE void write_keys(Digit bin) const
    {
        Key *out = known_global(shared.out);
        const C base = TIES == Ties::PACKED ? shared.packed_base : shared.least_code;
        const auto write_decoded = [&](auto codec) {
#pragma unroll PP_SORT_RANK_UNROLL
            for (u32 position = threadIdx.x; position < bucket.count; position += blockDim.x) {
                const C code = Space::codes()[position];
                const u32 rank =
                    TIES == Ties::SETTLED ? position : rank_of<TIES>(position, code, bin);
                if (TIES == Ties::PACKED)
                    Space::sources(0)[rank] = code & low_bits(SOURCE_BITS);
                if (TIES == Ties::BY_SOURCE)
                    Space::sources(0)[rank] = Space::sources(1)[position];
                if (!I::PAIRS || is_decodable())
                    out[rank] =
                        codec.decode(base + (TIES == Ties::PACKED ? code >> SOURCE_BITS : code));
            }
        };
        if constexpr (I::PAIRS)
            write_decoded(IntegerCodec<Key>{C(arguments.order.flip)});
        else
            with_codec<Key>(arguments.order, write_decoded);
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
    if (checks_numbers<I>(arguments))
        check_uncounted_numbers(arguments);
    const u32 size_class = arguments.bucket_class;
    const u64 buckets = arguments.queues ? arguments.queues->buckets[size_class] : arguments.runs;
    for (u64 index = blockIdx.x; index < buckets; index += gridDim.x) {
        const Bucket bucket = arguments.queues
                                  ? Bucket::unpacked(arguments.buckets[size_class][index])
                                  : Bucket::whole_row(arguments, index);
        if (bucket.count > 0)
            LocalSorter<I>{arguments, shared, bucket}.sort();
    }
}

} // namespace pp::sort
