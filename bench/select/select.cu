// Select, partition and run-length encoding of 32-bit items, beside CUB. About half are kept.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"

#include <cub/device/device_partition.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>

namespace bench::select_rows
{
namespace
{

constexpr int log2_count = 28;

struct RandomWord {
    __device__ uint64_t operator()(size_t i) const
    {
        return random_bits(i);
    }
};

struct RandomBit {
    __device__ uint64_t operator()(size_t i) const
    {
        return random_bits(i, 1) >> 63;
    }
};

struct IsNegative {
    __device__ bool operator()(int32_t item) const
    {
        return item < 0;
    }
};

struct Output {
    Items<int32_t> items; // whose values are run lengths
    Buffer<uint64_t> count;
};

// Both sides' arrays. Ours must equal the peer's also in what stays poisoned.
struct Contest {
    const Device &device;
    const int count;
    const Items<int32_t> in;
    const Output ours, theirs;

    template <class Item>
    Contest(const Device &gpu, size_t size, Item item, bool with_lengths = false)
        : device(gpu), count(static_cast<int>(size)),
          in(size, false), ours{{size, with_lengths}, Buffer<uint64_t>(1)},
          theirs{{size, with_lengths}, Buffer<uint64_t>(1)}
    {
        tabulate(device, in.keys(), size, item);
        device.poison(ours.count.data(), sizeof(uint64_t));
    }

    Result time(const Work &work, const Work &peer) const
    {
        Result result;
        result.copy = time_copy(device, ours.items, in);
        result.ours = time_into(device, ours.items, work);
        result.peer = time_into(device, theirs.items, peer);
        result.fault = compare_bits(device, "counts", ours.count.data(), theirs.count.data(), 1,
                                    sizeof(uint64_t));
        return result;
    }

    Result time_and_compare(const Work &work, const Work &peer) const
    {
        Result result = time(work, peer);
        if (result.fault.empty())
            result.fault = compare(device, ours.items, theirs.items);
        return result;
    }
};

// CUB gives the rejected items in reverse.
struct SamePartition {
    const int32_t *ours, *theirs;
    const uint64_t *kept;
    size_t count;

    __device__ bool operator()(size_t i) const
    {
        return ours[i] == theirs[i < *kept ? i : count - 1 - (i - *kept)];
    }
};

template <bool partitions>
Result run_flagged(const Device &device, size_t count)
{
    const Contest c(device, count, RandomWord{});
    const Buffer<uint8_t> keep(count);
    tabulate(device, keep.data(), count, RandomBit{});

    const auto plan = make_plan(device, parprim_plan_select, sizeof(int32_t), count,
                                partitions ? PARPRIM_KEEP_REJECTED : 0);
    const Work work = [&] {
        check(parprim_select(plan.get(), c.ours.items.keys(), c.ours.count.data(), c.in.keys(),
                             keep.data(), count, device.stream()));
    };
    using Peer = std::conditional_t<partitions, cub::DevicePartition, cub::DeviceSelect>;
    const Work peer = CubCall([&](void *workspace, size_t &bytes) {
        return Peer::Flagged(workspace, bytes, c.in.keys(), keep.data(), c.theirs.items.keys(),
                             c.theirs.count.data(), c.count, device.stream());
    });
    Result result = partitions ? c.time(work, peer) : c.time_and_compare(work, peer);
    if (partitions && result.fault.empty())
        result.fault = verify(device, "items", count,
                              SamePartition{c.ours.items.keys(), c.theirs.items.keys(),
                                            c.theirs.count.data(), count});
    return result;
}

Result run_compared(const Device &device, size_t count)
{
    const Contest c(device, count, RandomWord{});
    const int32_t zero = 0;
    const auto plan = make_plan(device, parprim_plan_select_if, PARPRIM_I32, PARPRIM_LT, count, 0);
    const Work work = [&] {
        check(parprim_select_if(plan.get(), c.ours.items.keys(), c.ours.count.data(), c.in.keys(),
                                &zero, count, device.stream()));
    };
    const Work peer = CubCall([&](void *workspace, size_t &bytes) {
        return cub::DeviceSelect::If(workspace, bytes, c.in.keys(), c.theirs.items.keys(),
                                     c.theirs.count.data(), c.count, IsNegative{}, device.stream());
    });
    return c.time_and_compare(work, peer);
}

Result run_encoded(const Device &device, size_t count)
{
    const Contest c(device, count, RandomBit{}, true);
    const auto plan = make_plan(device, parprim_plan_unique, PARPRIM_I32, count, 0);
    const Work work = [&] {
        check(parprim_unique(plan.get(), c.ours.items.keys(), c.ours.items.values(),
                             c.ours.count.data(), c.in.keys(), count, device.stream()));
    };
    const Work peer = CubCall([&](void *workspace, size_t &bytes) {
        return cub::DeviceRunLengthEncode::Encode(workspace, bytes, c.in.keys(),
                                                  c.theirs.items.keys(), c.theirs.items.values(),
                                                  c.theirs.count.data(), c.count, device.stream());
    });
    return c.time_and_compare(work, peer);
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "select/i32/flags", log2_count, run_flagged<false>);
    add_row(rows, "select/i32/partition", log2_count, run_flagged<true>);
    add_row(rows, "select/i32/if", log2_count, run_compared);
    add_row(rows, "select/i32/run-lengths", log2_count, run_encoded);
}

} // namespace bench::select_rows
