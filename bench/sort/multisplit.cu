// Multisplit rows, into 256 buckets, beside CUB's radix sort on 8 bits. Only ours gives offsets.
#include "bench/harness/each.cuh"
#include "bench/harness/race.cuh"
#include "bench/harness/random.cuh"
#include "bench/sort/cub_radix.cuh"

namespace bench::multisplit_rows
{
namespace
{

constexpr int log2_count = 28;
constexpr size_t count = size_t{1} << log2_count;
constexpr unsigned bucket_bits = 8;
constexpr size_t buckets = size_t{1} << bucket_bits;

struct BeginsBucket {
    const uint32_t *offsets;
    const uint32_t *grouped; // words in the order of their buckets
    unsigned shift;          // takes a word to its bucket

    __device__ bool operator()(size_t bucket) const
    {
        const size_t at = offsets[bucket];
        return at <= count && (at == 0 || grouped[at - 1] >> shift < bucket) &&
               (at == count || grouped[at] >> shift >= bucket);
    }
};

struct RandomBucket {
    __device__ size_t operator()(size_t i) const
    {
        return random_bits(i, 1) % buckets;
    }
};

Buffer<uint32_t> poisoned_offsets(const Device &device)
{
    Buffer<uint32_t> offsets(buckets + 1);
    device.poison(offsets.data(), offsets.bytes());
    return offsets;
}

Result run_bits(const Device &device, bool with_values)
{
    constexpr BitRange bits = {32 - bucket_bits, 32};
    const auto in = make_items<uint32_t>(device, count, Keys::uniform, with_values);
    const Items<uint32_t> ours(count, with_values), theirs(count, with_values);
    const auto offsets = poisoned_offsets(device);

    const auto plan = make_plan(device, parprim_plan_multisplit_bits, PARPRIM_U32, in.value_bytes(),
                                bits.begin, bits.end, count, 0);
    const Work work = [&] {
        check(parprim_multisplit_bits(plan.get(), ours.keys(), ours.values(), offsets.data(),
                                      in.keys(), in.values(), count, device.stream()));
    };
    Result result =
        race(device, in, ours, work, theirs, {{"cub", cub_sort(device, theirs, in, bits)}});
    if (result.fault.empty())
        result.fault = verify(device, "offsets", buckets + 1,
                              BeginsBucket{offsets.data(), theirs.keys(), bits.begin});
    return result;
}

// CUB sorts the numbers with the keys as their values, and so also writes the numbers.
Result run_numbers(const Device &device)
{
    const auto in = make_items<uint32_t>(device, count, Keys::uniform, false);
    const Items<uint32_t> ours(count, false), theirs(count, false);
    const Buffer<uint32_t> numbers(count), sorted_numbers(count);
    const auto offsets = poisoned_offsets(device);
    tabulate(device, numbers.data(), count, RandomBucket{});

    const auto plan = make_plan(device, parprim_plan_multisplit, PARPRIM_U32, 0, count, buckets, 0);
    const Work work = [&] {
        check(parprim_multisplit(plan.get(), ours.keys(), nullptr, offsets.data(), in.keys(),
                                 nullptr, numbers.data(), count, buckets, device.stream()));
    };
    const Work peer = cub_sort_pairs(device, sorted_numbers.data(), theirs.keys(), numbers.data(),
                                     in.keys(), count, {0, bucket_bits});
    Result result = race(device, in, ours, work, theirs, {{"cub", peer}});
    if (result.fault.empty())
        result.fault = verify(device, "offsets", buckets + 1,
                              BeginsBucket{offsets.data(), sorted_numbers.data(), 0});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    rows.push_back({row_name("multisplit/bits8/u32", log2_count),
                    [](const Device &device) { return run_bits(device, false); }});
    rows.push_back({row_name("multisplit/bits8/u32+u32", log2_count),
                    [](const Device &device) { return run_bits(device, true); }});
    rows.push_back({row_name("multisplit/numbers/u32", log2_count), run_numbers});
}

} // namespace bench::multisplit_rows
