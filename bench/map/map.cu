// Formulas, beside the same code compiled into CUB's transform.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/map/formulas.h"

#include <cub/version.cuh>
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

namespace bench::map_rows
{
namespace
{

// In [0, 1), and exact in a float.
struct Coordinate {
    uint64_t axis;

    __device__ float operator()(size_t i) const
    {
        return static_cast<float>(random_bits(i, axis) >> 40) * 0x1p-24F;
    }
};

template <class Formula>
struct OfColumns {
    const typename Formula::Input *a, *b, *c;

    __device__ auto operator()(size_t i) const
    {
        return Formula{}(a[i], b[i], c[i]);
    }
};

template <class Formula>
Result run_formula(const Device &device, size_t count)
{
    using In = typename Formula::Input;
    using Out = typename Formula::Output;
    const Buffer<In> a(count), b(count), c(count);
    const Buffer<Out> ours(count), theirs(count);
    tabulate(device, a.data(), count, Coordinate{0});
    tabulate(device, b.data(), count, Coordinate{1});
    tabulate(device, c.data(), count, Coordinate{2});
    const auto plan = make_plan(device, parprim_plan_map, Formula::text().c_str(), count, 0);
    const parprim_argument arguments[] = {
        PARPRIM_ARRAY(ours.data(), count), PARPRIM_ARRAY(a.data(), count),
        PARPRIM_ARRAY(b.data(), count), PARPRIM_ARRAY(c.data(), count)};

    Result result;
    result.copy = measure(device, no_preparation,
                          [&] { device.copy(theirs.data(), ours.data(), ours.bytes()); });
    result.ours = measure(
        device, [&] { device.poison(ours.data(), ours.bytes()); },
        [&] { check(parprim_map(plan.get(), arguments, 4, count, device.stream())); });
    result.peer = measure(
        device, [&] { device.poison(theirs.data(), theirs.bytes()); },
        [&] {
#if CUB_VERSION >= 200800
            check(
                cub::DeviceTransform::Transform(cuda::std::make_tuple(a.data(), b.data(), c.data()),
                                                theirs.data(), count, Formula{}, device.stream()));
#else
            result.peer_name = "kernel";
            tabulate(device, theirs.data(), count,
                     OfColumns<Formula>{a.data(), b.data(), c.data()});
#endif
        });
    result.fault = verify(device, "items", count, Equal<Out>{ours.data(), theirs.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "map/charge/f32", 27, run_formula<formulas::ChargeF32>);
    add_row(rows, "map/charge/f64", 27, run_formula<formulas::ChargeF64>);
    add_row(rows, "map/filter/f32", 27, run_formula<formulas::Filter>);
    add_row(rows, "map/morton/f32", 27, run_formula<formulas::Morton>);
}

} // namespace bench::map_rows
