// Group-by, beside CUB's radix sort and reduce by key. CUB's groups come in the order of their
// keys, so the check sorts ours.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

namespace bench::group_rows
{
namespace
{

enum class Draw { even, zipf, sorted, distinct };

struct Cell {
    size_t count, keys;
    Draw draw;
    bool is_limited; // the plan knows the number of keys; otherwise it allows a group for each row
};

template <class Key>
struct DrawKey {
    Cell cell;

    __device__ Key operator()(size_t i) const
    {
        const auto keys = static_cast<double>(cell.keys);
        const size_t number = cell.draw == Draw::distinct ? i
                              : cell.draw == Draw::sorted ? i * cell.keys / cell.count
                              : cell.draw == Draw::even
                                  ? random_bits(i, 1) % cell.keys
                                  : static_cast<size_t>(pow(keys + 1, random_unit(i, 1))) - 1;
        return mix(static_cast<Key>(number));
    }
};

template <class Value>
struct DrawValue {
    __device__ Value operator()(size_t i) const
    {
        return std::is_integral_v<Value> ? static_cast<Value>(random_bits(i))
                                         : static_cast<Value>(random_unit(i));
    }
};

struct Plus {
    template <class T>
    __device__ T operator()(T a, T b) const
    {
        return a + b;
    }
};

// CUB rounds at every add.
template <class Value>
struct SameSum {
    const Value *ours, *theirs;

    __device__ bool operator()(size_t g) const
    {
        if constexpr (std::is_integral_v<Value>)
            return ours[g] == theirs[g];
        else
            return fabsf(ours[g] - theirs[g]) <= 1e-3F * theirs[g];
    }
};

template <class Key>
struct FirstsAscend {
    const Key *keys, *keys_out;
    const uint32_t *firsts;

    __device__ bool operator()(size_t g) const
    {
        return keys[firsts[g]] == keys_out[g] && (g ? firsts[g - 1] < firsts[g] : firsts[g] == 0);
    }
};

uint64_t read_count(const Device &device, const Buffer<uint64_t> &count)
{
    uint64_t value = 0;
    device.copy(&value, count.data(), sizeof value);
    check(cudaStreamSynchronize(device.stream()));
    return value;
}

template <class Key>
Work sort_pairs(const Device &device, const Items<Key> &out, const Items<Key> &in, size_t count)
{
    return CubCall([&, count](void *workspace, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(workspace, bytes, in.keys(), out.keys(), in.values(),
                                               out.values(), static_cast<int>(count), 0,
                                               8 * sizeof(Key), device.stream());
    });
}

// Values are held as their bits, so that one instance of CUB's sort moves both kinds.
template <class Key, class Value>
Result run_sums(const Device &device, Cell cell)
{
    const size_t count = cell.count;
    const Items<Key> in(count, true), ours(count, true), sorted(count, true), theirs(count, true);
    const Buffer<uint64_t> our_groups(1), their_groups(1);
    const auto values_of = [](const Items<Key> &items) {
        return reinterpret_cast<Value *>(items.values());
    };
    tabulate(device, in.keys(), count, DrawKey<Key>{cell});
    tabulate(device, values_of(in), count, DrawValue<Value>{});

    const parprim_type type = key_type<Key>();
    const parprim_aggregate sum = {key_type<Value>(), key_type<Value>(), PARPRIM_SUM};
    const auto plan = make_plan(device, parprim_plan_group, &type, size_t{1}, &sum, size_t{1},
                                count, cell.is_limited ? cell.keys : count, 0U);
    const auto group = [&](uint32_t *firsts) {
        const void *keys = in.keys(), *values = in.values();
        void *keys_out = ours.keys(), *values_out = ours.values();
        check(parprim_group(plan.get(), &keys_out, &values_out, nullptr, firsts, nullptr,
                            our_groups.data(), &keys, &values, count, device.stream()));
    };
    const Work sort = sort_pairs(device, sorted, in, count);
    const CubCall reduce([&](void *workspace, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(
            workspace, bytes, sorted.keys(), theirs.keys(), values_of(sorted), values_of(theirs),
            their_groups.data(), Plus{}, static_cast<int>(count), device.stream());
    });

    Result result;
    result.operations = count;
    result.copy = time_copy(device, sorted, in);
    result.ours = time_into(device, ours, [&] { group(nullptr); });
    result.peer = time_into(device, theirs, [&] { sort(), reduce(); });
    const size_t groups = read_count(device, their_groups);
    if (read_count(device, our_groups) != groups) {
        result.fault = "the number of groups is wrong";
        return result;
    }
    sort_pairs(device, sorted, ours, groups)();
    result.fault =
        verify(device, "keys", groups, Equal<Key>{sorted.keys(), theirs.keys()}) +
        verify(device, "sums", groups, SameSum<Value>{values_of(sorted), values_of(theirs)});
    group(sorted.values());
    result.fault += verify(device, "firsts", groups,
                           FirstsAscend<Key>{in.keys(), ours.keys(), sorted.values()});
    return result;
}

// The aggregation of TPC-H's query 1, in integer cents: two flags, five sums and the sizes.
struct LineItems {
    static constexpr size_t count = 60'000'000, groups = 6, narrow = 2, wide = 3,
                            sums = narrow + wide;
    uint8_t *flags[2];
    int32_t *small[narrow];
    int64_t *cents[wide];
    unsigned long long *totals; // for each group: its sums, and its size

    __device__ void operator()(size_t i) const
    {
        const size_t group = i < groups ? i : random_bits(i, 1) % groups;
        flags[0][i] = "ANR"[group / 2];
        flags[1][i] = "FO"[group % 2];
        for (size_t c = 0; c <= sums; c++) {
            const uint64_t item =
                c == sums ? 1 : random_bits(i, 2 + c) % (c < narrow ? 5000 : 1ULL << 36);
            if (c < narrow)
                small[c][i] = static_cast<int32_t>(item);
            else if (c < sums)
                cents[c - narrow][i] = static_cast<int64_t>(item);
            atomicAdd(totals + c * groups + group, item);
        }
    }
};

Result run_query_1(const Device &device)
{
    using L = LineItems;
    constexpr size_t row_bytes = 2 + 4 * L::narrow + 8 * L::wide,
                     results = (L::sums + 1) * L::groups;
    const Buffer<char> columns(L::count * row_bytes), copied(L::count * row_bytes);
    const Buffer<unsigned long long> ours(results), expected(results);
    const Buffer<uint64_t> groups(1);
    const Buffer<uint8_t> flags(2 * L::groups);
    auto *cents = reinterpret_cast<int64_t *>(columns.data());
    auto *small = reinterpret_cast<int32_t *>(cents + L::wide * L::count);
    auto *bytes = reinterpret_cast<uint8_t *>(small + L::narrow * L::count);
    const L items = {{bytes, bytes + L::count},
                     {small, small + L::count},
                     {cents, cents + L::count, cents + 2 * L::count},
                     expected.data()};
    device.fill(expected.data(), 0, expected.bytes());
    for_each(device, L::count, items);

    const parprim_type key_types[] = {PARPRIM_U8, PARPRIM_U8};
    const void *keys[] = {items.flags[0], items.flags[1]}, *values[L::sums];
    void *keys_out[] = {flags.data(), flags.data() + L::groups}, *values_out[L::sums];
    parprim_aggregate sums[L::sums];
    for (size_t c = 0; c < L::sums; c++) {
        sums[c] = {PARPRIM_I64, c < L::narrow ? PARPRIM_I32 : PARPRIM_I64, PARPRIM_SUM};
        values[c] =
            c < L::narrow ? static_cast<void *>(items.small[c]) : items.cents[c - L::narrow];
        values_out[c] = ours.data() + c * L::groups;
    }
    const auto plan = make_plan(device, parprim_plan_group, key_types, size_t{2}, sums, L::sums,
                                L::count, L::groups, unsigned{PARPRIM_INDEX_64});
    Result result;
    result.copy = measure(device, no_preparation,
                          [&] { device.copy(copied.data(), columns.data(), columns.bytes()); });
    result.ours = measure(
        device, [&] { device.poison(ours.data(), ours.bytes()); },
        [&] {
            check(parprim_group(plan.get(), keys_out, values_out, ours.data() + L::sums * L::groups,
                                nullptr, nullptr, groups.data(), keys, values, L::count,
                                device.stream()));
        });
    result.fault =
        verify(device, "totals", results, Equal<unsigned long long>{ours.data(), expected.data()});
    return result;
}

template <class Key, class Value>
void add_sums(Rows &rows, const std::string &types, std::initializer_list<int> log2_counts)
{
    const auto add = [&](const std::string &keys, int log2_count, Cell cell) {
        rows.push_back({row_name("group/" + types + "/" + keys, log2_count),
                        [=](const Device &device) { return run_sums<Key, Value>(device, cell); },
                        "group/" + types});
    };
    for (const int log2_count : log2_counts) {
        const size_t count = size_t{1} << log2_count;
        for (const size_t keys : {1, 6, 100, 1000, 100'000, 10'000'000}) {
            const std::string name = std::to_string(keys);
            if (keys > count)
                continue;
            add(name, log2_count, {count, keys, Draw::even, false});
            if (keys >= 1000)
                add(name + "-zipf", log2_count, {count, keys, Draw::zipf, false});
            if (keys == 100'000) {
                add(name + "-sorted", log2_count, {count, keys, Draw::sorted, false});
                add(name + "-limited", log2_count, {count, keys, Draw::even, true});
            }
        }
        add("distinct", log2_count, {count, count, Draw::distinct, false});
    }
}

} // namespace

void add_to(Rows &rows)
{
    add_sums<uint32_t, uint32_t>(rows, "u32-u32", {12, 16, 20, 24, 27});
    add_sums<uint32_t, float>(rows, "u32-f32", {12, 20, 27});
    add_sums<uint64_t, uint32_t>(rows, "u64-u32", {27});
    rows.push_back({"group/query-1/6e7", run_query_1});
}

} // namespace bench::group_rows
