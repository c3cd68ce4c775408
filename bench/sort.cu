// Sort rows, beside cub::DeviceRadixSort, whose output ours must equal. Each value is its key's
// first position, so equal values also prove the sort stable.
#include "bench/each.cuh"
#include "bench/keys.cuh"
#include "bench/row.cuh"
#include "bench/timer.cuh"

#include <cub/device/device_radix_sort.cuh>

#include <type_traits>

namespace bench
{
namespace
{

struct Distribution {
    const char *name;
    Keys keys;
};

// Real keys are rarely uniform, so a sort is judged over this set.
constexpr Distribution distribution_set[] = {
    {"uniform", Keys::uniform},
    {"float-normal", Keys::float_normal},
    {"float-unit", Keys::float_unit},
    {"and2", Keys::and2},
    {"and4", Keys::and4},
    {"zipf", Keys::zipf},
    {"distinct16", Keys::distinct16},
    {"equal", Keys::equal},
    {"sorted", Keys::sorted},
    {"reversed", Keys::reversed},
    {"morton", Keys::morton},
};

struct Shape {
    Keys keys;
    bool with_values;
    int log2_count;
};

template <class Bits>
struct Items {
    Buffer<Bits> keys;
    Buffer<uint32_t> values; // empty for keys alone

    Items(size_t count, bool with_values) : keys(count), values(with_values ? count : 0) {}
};

struct Position {
    __device__ size_t operator()(size_t i) const
    {
        return i;
    }
};

template <class Key, class Bits>
auto cub_sort(const Device &device, const Items<Bits> &out, const Items<Bits> &in, size_t count)
{
    const Key *keys_in = reinterpret_cast<const Key *>(in.keys.data());
    Key *keys_out = reinterpret_cast<Key *>(out.keys.data());
    const uint32_t *values_in = in.values.data();
    uint32_t *values_out = out.values.data();
    return CubCall([=, stream = device.stream()](void *workspace, size_t &bytes) {
        using Sort = cub::DeviceRadixSort;
        const int n = static_cast<int>(count);
        const int bits = 8 * sizeof(Key);
        if (values_in == nullptr)
            return Sort::SortKeys(workspace, bytes, keys_in, keys_out, n, 0, bits, stream);
        return Sort::SortPairs(workspace, bytes, keys_in, keys_out, values_in, values_out, n, 0,
                               bits, stream);
    });
}

template <class Key>
Owner<parprim_plan> plan_sort(const Device &device, bool with_values, size_t count)
{
    const parprim_type integer = sizeof(Key) == 4 ? PARPRIM_U32 : PARPRIM_U64;
    const parprim_type real = sizeof(Key) == 4 ? PARPRIM_F32 : PARPRIM_F64;
    parprim_plan *plan = nullptr;
    check(parprim_plan_sort(device.context(), &plan, std::is_integral_v<Key> ? integer : real,
                            with_values ? sizeof(uint32_t) : 0, count, 0));
    return Owner<parprim_plan>(plan);
}

template <class Key, class Bits>
Result run(const Device &device, Shape shape)
{
    const size_t count = size_t{1} << shape.log2_count;
    const Items<Bits> in(count, shape.with_values);
    const Items<Bits> ours(count, shape.with_values), peers(count, shape.with_values);
    make_keys(device, in.keys.data(), count, shape.keys);
    if (shape.with_values)
        tabulate(device, in.values.data(), count, Position{});

    const auto time = [&](const Items<Bits> &out, const Work &work) {
        const Work poison = [&] {
            device.poison(out.keys.data(), out.keys.bytes());
            device.poison(out.values.data(), out.values.bytes());
        };
        return measure(device, poison, work);
    };

    Result result;
    result.copy = measure(device, no_preparation, [&] {
        device.copy(ours.keys.data(), in.keys.data(), in.keys.bytes());
        device.copy(ours.values.data(), in.values.data(), in.values.bytes());
    });
    { // CUB's workspace is gone before ours comes, which lets smaller cards run the row
        const auto peer = cub_sort<Key>(device, peers, in, count);
        result.peer = time(peers, [&] { peer(); });
    }
    const auto plan = plan_sort<Key>(device, shape.with_values, count);
    result.ours = time(ours, [&] {
        check(parprim_sort(plan.get(), ours.keys.data(), ours.values.data(), in.keys.data(),
                           in.values.data(), count, device.stream()));
    });

    result.fault = verify(device, "keys", count, Equal<Bits>{ours.keys.data(), peers.keys.data()});
    if (shape.with_values && result.fault.empty())
        result.fault = verify(device, "values", count,
                              Equal<uint32_t>{ours.values.data(), peers.values.data()});
    return result;
}

// The names say u32 or u64 for the key's width; the float distributions are sorted as floats.
template <class Bits>
std::string stem(bool with_values)
{
    return "sort/u" + std::to_string(8 * sizeof(Bits)) + (with_values ? "+u32" : "");
}

template <class Bits>
void add(Rows &rows, const char *name, Shape shape, const std::string &group = {})
{
    using Real = std::conditional_t<sizeof(Bits) == 4, float, double>;
    const bool real = shape.keys == Keys::float_normal || shape.keys == Keys::float_unit;
    const auto run_row = [=](const Device &device) {
        return real ? run<Real, Bits>(device, shape) : run<Bits, Bits>(device, shape);
    };
    rows.push_back(
        {row_name(stem<Bits>(shape.with_values) + '/' + name, shape.log2_count), run_row, group});
}

template <class Bits>
void add_set(Rows &rows, bool with_values)
{
    for (const Distribution &member : distribution_set)
        add<Bits>(rows, member.name, {member.keys, with_values, 28}, stem<Bits>(with_values));
}

} // namespace

void add_sort_rows(Rows &rows)
{
    for (const bool with_values : {false, true}) {
        add_set<uint32_t>(rows, with_values);
        add_set<uint64_t>(rows, with_values);
    }
    add<uint32_t>(rows, "low16", {Keys::half_width, false, 28});
    add<uint64_t>(rows, "low32", {Keys::half_width, false, 28});
    for (const int log2_count : {16, 20, 24})
        add<uint32_t>(rows, "uniform", {Keys::uniform, false, log2_count});
}

} // namespace bench
