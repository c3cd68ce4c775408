// Rows for finds from a user's kernel, with a thread for each key, beside the batch call. Each key
// is its own value.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/row.cuh"
#include "bench/table/groups.cuh"

#include <parprim/table.cuh>

namespace bench::table_view_rows
{
namespace
{

template <class Word, bool ByAddress>
struct Find {
    parprim::table_view<Word, Word> table;
    const Word *keys;

    __device__ Word operator()(size_t i) const
    {
        if (!ByAddress)
            return table.get(keys[i], 0);
        const Word *value = table.find(keys[i]);
        return value ? *value : 0;
    }
};

template <class Word, bool ByAddress>
Result run(const Device &device, size_t count)
{
    const Buffer<Word> keys(count), out(count);
    parprim_table *table = nullptr;
    check(parprim_table_create(device.context(), &table, key_type<Word>(), key_type<Word>(), count,
                               0));
    const Owner<parprim_table> owner(table);
    Find<Word, ByAddress> find = {{}, keys.data()};
    tabulate(device, keys.data(), count, KeyOfGroup<Word>{{0}});
    check(parprim_table_insert(table, keys.data(), keys.data(), count, device.stream()));
    check(find.table.bind(table));

    Result result;
    result.operations = count;
    result.peer_name = "batch";
    const Work poison = [&] { device.poison(out.data(), out.bytes()); };
    result.peer = measure(device, poison, [&] {
        check(parprim_table_find(table, out.data(), nullptr, keys.data(), count, device.stream()));
    });
    result.ours = measure(device, poison, [&] { tabulate(device, out.data(), count, find); });
    result.fault = verify(device, "values", count, Equal<Word>{out.data(), keys.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    for (const int log2_count : {20, 27}) {
        add_row(rows, "table/view/u32+u32/get", log2_count, run<uint32_t, false>);
        add_row(rows, "table/view/u32+u32/find", log2_count, run<uint32_t, true>);
        add_row(rows, "table/view/u64+u64/get", log2_count, run<uint64_t, false>);
        add_row(rows, "table/view/u64+u64/find", log2_count, run<uint64_t, true>);
    }
}

} // namespace bench::table_view_rows
