// Sort rows over the key distributions, beside cub::DeviceRadixSort, whose output ours must equal.
#include "bench/harness/row.cuh"
#include "bench/sort/cub_radix.cuh"

#include <type_traits>

namespace bench::sort_rows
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

template <class Key>
Result run(const Device &device, Shape shape)
{
    const size_t count = size_t{1} << shape.log2_count;
    const auto in = make_items<Key>(device, count, shape.keys, shape.with_values);
    const Items<Key> ours(count, shape.with_values), theirs(count, shape.with_values);

    Result result;
    result.copy = time_copy(device, ours, in);
    // CUB's workspace is gone before ours comes, which lets smaller cards run the row.
    result.peer = time_into(device, theirs, cub_sort(device, theirs, in));
    device.settle();

    const auto plan =
        make_plan(device, parprim_plan_sort, key_type<Key>(), in.value_bytes(), count, 0);
    result.ours = time_into(device, ours, [&] {
        check(parprim_sort(plan.get(), ours.keys(), ours.values(), in.keys(), in.values(), count,
                           device.stream()));
    });
    result.fault = compare(device, ours, theirs);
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
        return real ? run<Real>(device, shape) : run<Bits>(device, shape);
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

void add_to(Rows &rows)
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

} // namespace bench::sort_rows
