// Fills on the CPU, beside a threaded memcpy. The size is in words of 4 bytes, whatever the items.
#include "bench/harness/machine.h"

#include <cstring>

namespace bench::cpu
{
namespace
{

template <size_t item_bytes>
Result run_fill(size_t words)
{
    const Context context = make_context(all_threads());
    const size_t count = 4 * words / item_bytes, bytes = count * item_bytes;
    const auto out = make_array<uint8_t>(context, bytes), in = make_array<uint8_t>(context, bytes);
    std::vector<uint8_t> item(item_bytes);
    for (size_t i = 0; i < item_bytes; i++)
        item[i] = static_cast<uint8_t>(scrambled<uint32_t>(i));
    const auto plan = make_plan(context, parprim_plan_fill, item_bytes, count, 0);

    Result result;
    result.peer_name = "memcpy";
    result.peer = result.copy = time_copy(out.get(), in.get(), bytes, all_threads());
    result.ours =
        time_of([&] { check(parprim_fill(plan.get(), out.get(), item.data(), count, nullptr)); });
    for (size_t i = 0; i < count && result.fault.empty(); i++)
        if (std::memcmp(&out[i * item_bytes], item.data(), item_bytes) != 0)
            result.fault = "item " + std::to_string(i) + " is not the value";
    return result;
}

} // namespace

void add_fill_rows(Suite &suite)
{
    add_rows(suite, "fill/4-bytes", run_fill<4>);
    add_rows(suite, "fill/1001-bytes", run_fill<1001>);
    add_rows(suite, "fill/20000001-bytes", run_fill<20000001>);
}

} // namespace bench::cpu
