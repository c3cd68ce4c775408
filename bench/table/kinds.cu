// Rows for sets and id tables, beside the limits of table.cu. Item i has the key numbered i modulo
// the number of distinct keys.
#include "bench/harness/each.cuh"
#include "bench/harness/limits.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/timer.cuh"

namespace bench::table_kind_rows
{
namespace
{

constexpr int log2_count = 27;
constexpr size_t repeats = 4;

struct KeyOf {
    size_t distinct;

    __device__ uint32_t operator()(size_t i) const
    {
        return mix(static_cast<uint32_t>(i % distinct));
    }
};

struct IsSet {
    const uint8_t *flags;

    __device__ bool operator()(size_t i) const
    {
        return flags[i] == 1;
    }
};

// The time to fill an empty table. It must then have `size` entries.
Result time_fill(const Device &device, parprim_table *table, size_t count, size_t size,
                 const Work &fill)
{
    Result result = beside_limit("cas", random_swap_rate(device), count);
    const Work clear = [&] { check(parprim_table_clear(table, device.stream())); };
    result.ours = measure(device, clear, fill);
    size_t found = 0;
    check(parprim_table_size(table, &found, device.stream()));
    if (found != size)
        result.fault = "size " + std::to_string(found) + ", not " + std::to_string(size);
    return result;
}

Result run_set(const Device &device, size_t count)
{
    const Buffer<uint32_t> keys(count);
    const Buffer<uint8_t> found(count);
    parprim_table *table = nullptr;
    check(parprim_table_create_set(device.context(), &table, PARPRIM_U32, count, 0));
    const Owner<parprim_table> owner(table);
    tabulate(device, keys.data(), count, KeyOf{count});
    Result result = time_fill(device, table, count, count, [&] {
        check(parprim_table_insert(table, keys.data(), nullptr, count, device.stream()));
    });
    check(parprim_table_find(table, nullptr, found.data(), keys.data(), count, device.stream()));
    result.fault += verify(device, "flags", count, IsSet{found.data()});
    return result;
}

Result run_ids(const Device &device, size_t count)
{
    const Buffer<uint32_t> keys(count), ids(count), back(count);
    parprim_table *table = nullptr;
    check(parprim_table_create_ids(device.context(), &table, PARPRIM_U32, PARPRIM_U32,
                                   count / repeats, 0));
    const Owner<parprim_table> owner(table);
    tabulate(device, keys.data(), count, KeyOf{count / repeats});
    Result result = time_fill(device, table, count, count / repeats, [&] {
        check(parprim_table_number(table, ids.data(), keys.data(), count, device.stream()));
    });
    check(parprim_table_keys_of(table, back.data(), ids.data(), count, device.stream()));
    result.fault += verify(device, "keys", count, Equal<uint32_t>{back.data(), keys.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "table/set/u32/insert", log2_count, run_set);
    add_row(rows, "table/ids/u32/number", log2_count, run_ids);
}

} // namespace bench::table_kind_rows
