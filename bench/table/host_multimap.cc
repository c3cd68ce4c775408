// A join with a small multimap on the CPU, beside counting its matches.
#include "bench/harness/machine.h"

namespace bench::cpu
{
namespace
{

// Key number i has the one value i, and the queries go round the keys.
Result run_small_join(size_t count)
{
    constexpr size_t pairs = 1000;
    const Context context = make_context(all_threads());
    const auto keys = make_array<uint32_t>(context, count);
    const auto indices = make_array<uint32_t>(context, count);
    const auto values = make_array<uint32_t>(context, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = static_cast<uint32_t>(i);
        keys[i] = scrambled<uint32_t>(i % pairs);
    }
    parprim_table *table = nullptr;
    check(parprim_table_create_multimap(context.get(), &table, PARPRIM_U32, PARPRIM_U32, pairs, 0));
    const std::shared_ptr<parprim_table> owner(table, parprim_table_destroy);
    check(parprim_table_insert(table, keys.get(), values.get(), pairs, nullptr));

    Result result;
    uint64_t total = 0;
    result.peer_name = "count";
    result.peer = time_of([&] {
        check(parprim_table_count_matches(table, nullptr, &total, keys.get(), count, nullptr));
    });
    result.ours = time_of([&] {
        check(parprim_table_matches(table, indices.get(), values.get(), nullptr, keys.get(), count,
                                    count, nullptr));
    });
    for (size_t i = 0; i < count && result.fault.empty(); i++)
        if (total != count || indices[i] != i || values[i] != i % pairs)
            result.fault = "match " + std::to_string(i) + " or their count is wrong";
    return result;
}

} // namespace

void add_multimap_rows(Suite &suite)
{
    add_rows(suite, "multimap/1000x1/join", run_small_join);
}

} // namespace bench::cpu
