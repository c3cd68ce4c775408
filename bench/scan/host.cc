// Sums on the CPU, beside a threaded memcpy.
#include "bench/harness/machine.h"

namespace bench::cpu
{
namespace
{

// The items are -1, 0 and 1. Their sums stay small, so every bracketing of floats is exact.
template <class Item, parprim_type type>
Result run_scan(size_t count)
{
    const Context context = make_context(all_threads());
    const auto in = make_array<Item>(context, count), out = make_array<Item>(context, count);
    for (size_t i = 0; i < count; i++)
        in[i] = static_cast<Item>(static_cast<int>(scrambled<uint32_t>(i) % 3) - 1);
    const auto plan = make_plan(context, parprim_plan_scan, type, PARPRIM_SUM, count, 0);

    Result result;
    result.peer_name = "memcpy";
    result.peer = result.copy = time_copy(out.get(), in.get(), count * sizeof(Item), all_threads());
    result.ours =
        time_of([&] { check(parprim_scan(plan.get(), out.get(), in.get(), count, nullptr)); });

    Item sum = 0;
    for (size_t i = 0; i < count && result.fault.empty(); i++)
        if (sum += in[i]; out[i] != sum)
            result.fault = "item " + std::to_string(i) + " is not the sum";
    return result;
}

} // namespace

void add_scan_rows(Suite &suite)
{
    add_rows(suite, "scan/i32", run_scan<int32_t, PARPRIM_I32>);
    add_rows(suite, "scan/f32", run_scan<float, PARPRIM_F32>);
    add_rows(suite, "scan/f64", run_scan<double, PARPRIM_F64>);
}

} // namespace bench::cpu
