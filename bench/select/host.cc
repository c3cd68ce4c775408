// Expand on the CPU, beside a threaded memcpy of its outputs.
#include "bench/harness/machine.h"

#include <algorithm>

namespace bench::cpu
{
namespace
{

Result run_expand(size_t count, size_t outputs, const std::function<size_t(size_t)> &count_of)
{
    const Context context = make_context(all_threads());
    const auto counts = make_array<uint32_t>(context, count);
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += counts[i] = static_cast<uint32_t>(std::min(count_of(i), outputs - total));
    const auto owners = make_array<uint32_t>(context, total);
    const auto other = make_array<uint32_t>(context, total);
    const auto plan = make_plan(context, parprim_plan_expand, count, 0);

    Result result;
    result.peer_name = "memcpy";
    result.peer = result.copy =
        time_copy(owners.get(), other.get(), total * sizeof(uint32_t), all_threads());
    result.ours = time_of([&] {
        check(parprim_expand(plan.get(), owners.get(), nullptr, nullptr, counts.get(), nullptr,
                             count, total, nullptr));
    });
    for (size_t i = 0, at = 0; i < count; i++)
        for (const size_t end = at + counts[i]; at < end; at++)
            if (owners[at] != i && result.fault.empty())
                result.fault = "output " + std::to_string(at) + " has the wrong owner";
    return result;
}

// The counts of 2^20 items go as 1 / rank, in random order.
Result run_zipf(size_t outputs)
{
    constexpr size_t count = size_t{1} << 20;
    return run_expand(count, outputs,
                      [=](size_t i) { return outputs * 2 / 29 / (1 + i * 0x9e3779b1 % count); });
}

Result run_short(size_t outputs)
{
    return run_expand(outputs, outputs, [](size_t i) { return scrambled<uint32_t>(i) % 3; });
}

} // namespace

void add_expand_rows(Suite &suite)
{
    add_rows(suite, "expand/zipf", run_zipf);
    add_rows(suite, "expand/0-to-2", run_short);
}

} // namespace bench::cpu
