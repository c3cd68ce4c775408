// Chooses how to partition an array, from a sample. The first method that spreads the sample evenly
// wins: the keys' own bits, or a model. Failing both, 32-bit keys take LSD passes, whose time does
// not depend on them, unless most are frequent ones. Those, and 64-bit keys, take splitters.
#pragma once

#include "kernels/sort/lsd.cuh"
#include "kernels/sort/sample.cuh"

namespace pp::sort
{

PP_DEVICE bool fits_two_digits(u64 varying)
{
    return pp_bit_length(varying) < u32(__ffsll(varying)) + 2 * PP_SORT_DIGIT_BITS;
}

// A histogram of two digits at once saves the second level a pass over the keys.
PP_DEVICE void count_two_digits(Segment &root, u32 bins)
{
    const u32 bits = pp_bit_length(bins - 1);
    root.next_bits = (bits + 1) / 2;
    root.bits = bits - root.next_bits;
    root.bins = (bins + low_bits(root.next_bits)) & ~low_bits(root.next_bits);
}

// If two full digits cover all varying bits, the second level ends the sort, perhaps by a fill. So
// it then needs its full width, and a count of its own.
PP_DEVICE void partition_by_bits(Segment &root, u64 varying, const Arguments &arguments)
{
    const u32 aimed_keys =
        arguments.bucket_keys - arguments.bucket_keys / PP_SORT_BUCKET_SLACK_DIVISOR;
    const u32 wanted = min(pp_bit_length((root.count - 1) / aimed_keys),
                           pp_bit_length(arguments.first_count_bins) - 1);
    if (wanted > PP_SORT_DIGIT_BITS && !fits_two_digits(varying))
        count_two_digits(root, 1u << wanted);
    root.shift = Digit::top(varying, root.bits).shift;
}

// Every call is from the whole block, and contains barriers.
template <class I>
struct Survey {
    using C = typename I::C;
    static constexpr u32 SIZE = PP_SORT_SAMPLE_KEYS, FINE_BITS = PP_SORT_FINE_BITS;
    static constexpr u32 BATCH = PP_SORT_MODEL_LOADS;

    const Arguments &arguments;
    Segment &root;
    const Sample<I> sample{arguments, root, SIZE};
    u32 *const counters = reinterpret_cast<u32 *>(sample.codes + SIZE); // after the sample
    Model &model = Classifier<I>::model();

    PP_DEVICE void choose_method() const
    {
        struct OfWarps {
            Range<C> ranges[WARP];
            C varying[WARP];
        } &of_warps = *reinterpret_cast<OfWarps *>(counters); // static shared memory is scarce
        Range<C> range = Range<C>::empty();
        C varying = 0;
        sample.each([&](C code) {
            range.add({code, code});
            varying |= code ^ sample.codes[0];
        });
        range = range.of_block(of_warps.ranges);
        varying = block_or(varying, of_warps.varying);
        if (fits_two_digits(varying) || bits_are_even(range, varying))
            return partition_by_bits(root, varying, arguments);

        model.place_cells(range, [&](auto body) { sample.each(body); });
        count_cells(0);
        model.share_out([&](u32 cell) { return counters[cell]; },
                        [](u32) { return 1 << FINE_BITS; });
        const Collisions collisions =
            count_collisions([&](C code) { return model.rank_of(code) >> Model::FRACTION_BITS; });
        if (is_even(collisions, PP_SORT_MODEL_DOUBLES))
            return partition_by_model();

        if (!I::MAY_CHOOSE_LSD || collisions.further >= PP_SORT_FREQUENT_SAMPLES)
            root.mostly_frequent =
                sample.write_splitters(arguments, root, keys_per_splitter(root.count, 2)) >=
                PP_SORT_FREQUENT_SPLITTERS;
        if (I::MAY_CHOOSE_LSD && !root.mostly_frequent)
            return start_lsd(root, arguments);
        root.method = PP_SORT_BY_SPLITTERS;
    }

  private:
    // Among 2^FINE_BITS bins. Chance alone gives 128 doubles and 3 further ones. Keys that crowd
    // into a part of the bins give more of the first, and frequent keys more of the second.
    struct Collisions {
        u32 doubles; // bins with two sampled keys or more
        u32 further; // sampled keys beyond those two
    };

    PP_DEVICE void clear_counters(u32 words) const
    {
        __syncthreads();
#pragma unroll 1
        for (u32 i = threadIdx.x; i < words / 4; i += blockDim.x)
            reinterpret_cast<uint4 *>(counters)[i] = uint4();
        __syncthreads();
    }

    // A bin has two bits: whether it has been hit, and hit again.
    template <class BinOf>
    PP_DEVICE Collisions count_collisions(BinOf bin_of) const
    {
        __shared__ u32 totals[WARP];
        clear_counters(PP_SORT_FINE_BYTES / sizeof(u32));
        u32 own = 0;
        sample.each([&](C code) {
            const u32 bin = bin_of(code), once = 1u << bin % 16 * 2, twice = 2 * once;
            u32 *const word = &counters[bin / 16];
            if (*static_cast<volatile u32 *>(word) & twice)
                own += 1 << 16;
            else if (atomicOr(word, once) & once)
                own += atomicOr(word, twice) & twice ? 1 << 16 : 1;
        });
        const u32 all = block_sums(own, totals).total;
        return {half_of(all, 0), half_of(all, 1)};
    }

    // A frequent key takes further levels, whose fixed cost matters less in a long array.
    PP_DEVICE bool is_even(Collisions collisions, u32 most_doubles) const
    {
        const u64 tolerated = PP_SORT_FURTHER_SAMPLES + (root.count >> PP_SORT_FURTHER_SHIFT);
        return collisions.doubles <= most_doubles &&
               collisions.further <= min(tolerated, u64(SIZE / 10));
    }

    // At three scales: the keys fill the range of their bits, its parts have about equal shares,
    // and fine bins have no more collisions than by chance.
    PP_DEVICE bool bits_are_even(Range<C> range, C varying) const
    {
        constexpr u32 PART_BITS = 4, PARTS = 1 << PART_BITS;
        const Digit part = Digit::top(varying, PART_BITS);
        if (part(range.high - range.low) < PARTS - 1)
            return false;
        clear_counters(PARTS);
        sample.each([&](C code) { atomicAdd(&counters[part(code)], 1); });
        __syncthreads();
        if (__any_sync(ALL_LANES,
                       counters[lane() % PARTS] * PARTS * 100 > SIZE * PP_SORT_EVEN_PERCENT))
            return false;
        return is_even(count_collisions(Digit::top(varying, FINE_BITS)), PP_SORT_BITS_DOUBLES);
    }

    // Counts the sample, and so many further batches of keys, in runs that fill a sector.
    PP_DEVICE void count_cells(u32 batches) const
    {
        constexpr u32 RUN = 8;
        const auto add = [&](C code) { atomicAdd(&counters[model.cell_of(code)], 1); };
        const auto *keys = I::keys(arguments, PP_SORT_INPUT, 0) + threadIdx.x % RUN;
        clear_counters(Model::CELLS);
#pragma unroll 1
        for (u32 batch = 0; batch < batches; batch++) {
            C codes[BATCH];
            unrolled<BATCH>([&](int i) {
                const u32 run = SIZE + ((batch * BATCH + i) * blockDim.x + threadIdx.x) / RUN;
                codes[i] = keys[sample_index(run, root.count / RUN) * RUN];
            });
            I::to_codes(codes, arguments, PP_SORT_INPUT);
            unrolled<BATCH>([&](int i) { add(codes[i]); });
        }
        sample.each(add);
        __syncthreads();
    }

    // A piece too large costs far more than one too small. So a cell's count is raised by its
    // standard deviation, and by what chance may have given to its neighbours instead.
    PP_DEVICE u32 cautious_count(u32 cell) const
    {
        const u32 count = counters[cell];
        const u32 neighbours =
            counters[max(cell, 1u) - 1] + counters[min(cell + 1, Model::CELLS - 1)];
        return count + (1u << pp_bit_length(count) / 2) + min(neighbours, 5u);
    }

    // Pieces of half a bucket survive a poor estimate, and are merged in pairs after a good one.
    // Only if there would be too many does it aim at whole buckets.
    PP_DEVICE void partition_by_model() const
    {
        const u32 wanted =
            min(root.count / PP_SORT_KEYS_PER_MODEL_SAMPLE, u64(PP_SORT_MOST_MODEL_SAMPLES));
        const u32 batches = max(wanted / (BATCH * blockDim.x), 1u);
        count_cells(batches);

        const float keys_per_sample =
            __fdividef(float(root.count), SIZE + batches * BATCH * blockDim.x);
        const u32 pieces = model.share_out(
            [&](u32 cell) { return cautious_count(cell); },
            [&](u32 total) {
                const float buckets = __fdividef(total * keys_per_sample, arguments.bucket_keys);
                const float halves = buckets * (100.f / PP_SORT_HALF_BUCKET_PERCENT);
                const float wholes = buckets * (100.f / PP_SORT_WHOLE_BUCKET_PERCENT);
                const u32 most = arguments.first_count_bins;
                return min(max(u32(halves <= most ? halves : wholes), 4u), most);
            });
        Model::copy(*arguments.model, model);
        root.method = PP_SORT_BY_MODEL;
        count_two_digits(root, pieces);
        root.shift = Model::FRACTION_BITS + root.next_bits;
    }
};

} // namespace pp::sort
