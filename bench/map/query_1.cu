// A whole job: TPC-H's query 1, the sums of the lines that were shipped, by their flag and status.
#include "bench/map/tpc_h.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <array>
#include <map>

namespace bench::query_1_rows
{
namespace
{

using tpc_h::line_count;

constexpr int last_day = 2436, unshipped = 0xFFFF, max_groups = 256;

// Quantity, price, discounted price, charge, discount and count. The averages follow from these.
constexpr int sum_count = 6;
using Answer = std::map<int, std::array<int64_t, sum_count>>;

template <int Count>
struct Sums {
    int64_t of[Count];
};

struct Add {
    template <int Count>
    __device__ Sums<Count> operator()(Sums<Count> a, const Sums<Count> &b) const
    {
        for (int k = 0; k < Count; k++)
            a.of[k] += b.of[k];
        return a;
    }
};

void add_group(Answer &answer, int key, const int64_t *sums)
{
    if (key != unshipped && sums[sum_count - 1] > 0)
        std::copy_n(sums, sum_count, answer[key].begin());
}

// Two calls. The lines that fail the filter form a group of their own.
double time_parprim(const Device &device, const tpc_h::Lines &lines, Answer &answer)
{
    const job::Formula derive(
        device, line_count,
        PARPRIM_FORMULA(void derive(
            size_t i, uint16_t * key, int64_t * discounted, int64_t * charge, const uint8_t *flag,
            const uint8_t *status, const int32_t *price, const int32_t *discount,
            const int32_t *tax, const int32_t *ship_day, int32_t last_day, uint16_t unshipped) {
            key[i] = ship_day[i] <= last_day ? flag[i] << 8 | status[i] : unshipped;
            discounted[i] = (int64_t)price[i] * (100 - discount[i]);
            charge[i] = discounted[i] * (100 + tax[i]);
        }));
    const parprim_type key_type = PARPRIM_U16;
    const parprim_aggregate narrow = {PARPRIM_I64, PARPRIM_I32, PARPRIM_SUM};
    const parprim_aggregate wide = {PARPRIM_I64, PARPRIM_I64, PARPRIM_SUM};
    const parprim_aggregate aggregates[] = {narrow, narrow, wide, wide, narrow};
    const auto group = make_plan(device, parprim_plan_group, &key_type, 1, aggregates,
                                 sum_count - 1, line_count, max_groups, PARPRIM_INDEX_64);
    const Buffer<uint16_t> keys(line_count), group_keys(max_groups);
    const Buffer<int64_t> discounted(line_count), charge(line_count), sums(sum_count * max_groups);
    const Buffer<uint64_t> groups(1);
    const void *const keys_in[] = {keys.data()};
    const void *const values_in[] = {lines.quantity.data(), lines.price.data(), discounted.data(),
                                     charge.data(), lines.discount.data()};
    void *const keys_out[] = {group_keys.data()};
    void *sums_out[sum_count];
    for (int k = 0; k < sum_count; k++)
        sums_out[k] = sums.data() + k * max_groups;

    const double seconds = measure(
        device, [&] { device.poison(sums.data(), sums.bytes()); },
        [&] {
            derive(line_count, keys, discounted, charge, lines.flag, lines.status, lines.price,
                   lines.discount, lines.tax, lines.ship_day, last_day, unshipped);
            check(parprim_group(group.get(), keys_out, sums_out, sums_out[sum_count - 1], nullptr,
                                nullptr, groups.data(), keys_in, values_in, line_count,
                                device.stream()));
        });

    const auto host_keys = job::to_host(device, group_keys);
    const auto host_sums = job::to_host(device, sums);
    for (size_t g = job::to_host(device, groups)[0]; g-- > 0;) {
        int64_t row[sum_count];
        for (int k = 0; k < sum_count; k++)
            row[k] = host_sums.at(k * max_groups + g);
        add_group(answer, host_keys.at(g), row);
    }
    return seconds;
}

struct Terms {
    tpc_h::LineColumns lines;

    __device__ Sums<sum_count> operator()(uint32_t i) const
    {
        const int64_t price = lines.price[i], discounted = price * (100 - lines.discount[i]);
        return {{lines.quantity[i], price, discounted, discounted * (100 + lines.tax[i]),
                 lines.discount[i], 1}};
    }
};

struct WriteKey {
    tpc_h::LineColumns lines;
    uint16_t *keys;
    uint32_t *positions;

    __device__ void operator()(size_t i) const
    {
        keys[i] = lines.ship_day[i] <= last_day ? lines.flag[i] << 8 | lines.status[i] : unshipped;
        positions[i] = i;
    }
};

// As for any keys: sorts the positions by key, and computes the terms within the reduction.
double time_sorting(const Device &device, const tpc_h::Lines &lines, Answer &answer)
{
    const Buffer<uint16_t> keys(line_count), sorted_keys(line_count), group_keys(max_groups);
    const Buffer<uint32_t> positions(line_count), order(line_count), groups(1);
    const Buffer<Sums<sum_count>> sums(max_groups);
    const CubCall sort([&](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys.data(), sorted_keys.data(),
                                               positions.data(), order.data(), int{line_count}, 0,
                                               16, device.stream());
    });
    const CubCall reduce([&](void *workspace, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(
            workspace, bytes, sorted_keys.data(), group_keys.data(),
            thrust::make_transform_iterator(order.data(), Terms{lines.columns()}), sums.data(),
            groups.data(), Add{}, int{line_count}, device.stream());
    });
    const double seconds = measure(device, no_preparation, [&] {
        for_each(device, line_count, WriteKey{lines.columns(), keys.data(), positions.data()});
        sort();
        reduce();
    });
    const auto host_keys = job::to_host(device, group_keys);
    const auto host_sums = job::to_host(device, sums);
    for (size_t g = job::to_host(device, groups)[0]; g-- > 0;)
        add_group(answer, host_keys.at(g), host_sums.at(g).of);
    return seconds;
}

constexpr int known_groups = 6;

struct TermsByGroup {
    tpc_h::LineColumns lines;

    __device__ Sums<known_groups * sum_count> operator()(uint32_t i) const
    {
        const Sums<sum_count> terms = Terms{lines}(i);
        const int group =
            2 * ((lines.flag[i] > 'A') + (lines.flag[i] > 'N')) + (lines.status[i] > 'F');
        const int counted = lines.ship_day[i] <= last_day ? group : -1;
        Sums<known_groups * sum_count> sums;
        for (int k = 0; k < known_groups * sum_count; k++)
            sums.of[k] = k / sum_count == counted ? terms.of[k % sum_count] : 0;
        return sums;
    }
};

// One reduction, which knows the six possible groups when it is compiled.
double time_fused(const Device &device, const tpc_h::Lines &lines, Answer &answer)
{
    const Buffer<Sums<known_groups * sum_count>> sums(1);
    const CubCall reduce([&](void *workspace, size_t &bytes) {
        const auto terms = thrust::make_transform_iterator(thrust::counting_iterator<uint32_t>(0),
                                                           TermsByGroup{lines.columns()});
        return cub::DeviceReduce::Reduce(workspace, bytes, terms, sums.data(), int{line_count},
                                         Add{}, Sums<known_groups * sum_count>{}, device.stream());
    });
    const double seconds = measure(device, no_preparation, reduce);
    const auto host_sums = job::to_host(device, sums);
    for (int g = 0; g < known_groups; g++)
        add_group(answer, "ANR"[g / 2] << 8 | "FO"[g % 2], host_sums[0].of + g * sum_count);
    return seconds;
}

template <double time_peer(const Device &, const tpc_h::Lines &, Answer &)>
Result run(const Device &device)
{
    const tpc_h::Lines lines(device);
    Answer ours, theirs;
    Result result;
    result.copy = job::time_copies(device, lines.quantity, lines.price, lines.discount, lines.tax,
                                   lines.ship_day, lines.flag, lines.status);
    result.ours = time_parprim(device, lines, ours);
    result.peer = time_peer(device, lines, theirs);
    if (ours != theirs || ours.size() != 4)
        result.fault = "the sums differ, or are not of the query's four groups";
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    rows.push_back({"job/query-1/sorting/6e7", run<time_sorting>});
    rows.push_back({"job/query-1/fused/6e7", run<time_fused>});
}

} // namespace bench::query_1_rows
