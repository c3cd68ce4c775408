// Rows for multimaps. Pair i has the value i, and the key numbered i modulo the number of distinct
// keys. Large tables stand beside the limits of table.cu. Joins with a small one stand beside
// counting their matches, with a memset of the outputs as "copy", and a table of another's entries
// beside one of other keys.
#include "bench/harness/each.cuh"
#include "bench/harness/limits.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/timer.cuh"

namespace bench::multimap_rows
{
namespace
{

constexpr int log2_count = 27;

// Item i is a word of the key numbered i / words, modulo `distinct`.
struct KeyWord {
    size_t words, distinct;

    __device__ uint32_t operator()(size_t i) const
    {
        return mix(static_cast<uint32_t>(i / words % distinct * words + i % words));
    }
};

struct Position {
    __device__ size_t operator()(size_t i) const
    {
        return i;
    }
};

struct Shape {
    size_t distinct, repeats;
    parprim_type key = PARPRIM_U32;

    size_t pairs() const
    {
        return distinct * repeats;
    }
    size_t words() const
    {
        return key == PARPRIM_U32 ? 1 : key == PARPRIM_U64 ? 2 : 4;
    }
};

Buffer<uint32_t> make_keys(const Device &device, const Shape &shape, size_t count, size_t distinct)
{
    Buffer<uint32_t> keys(count * shape.words());
    tabulate(device, keys.data(), count * shape.words(), KeyWord{shape.words(), distinct});
    return keys;
}

struct Multimap {
    const Device &device;
    const Shape shape;
    const Buffer<uint32_t> keys, values;
    Owner<parprim_table> table;

    Multimap(const Device &gpu, const Shape &of)
        : device(gpu), shape(of), keys(make_keys(gpu, of, of.pairs(), of.distinct)),
          values(of.pairs())
    {
        parprim_table *made = nullptr;
        check(parprim_table_create_multimap(device.context(), &made, shape.key, PARPRIM_U32,
                                            shape.pairs(), PARPRIM_INDEX_64));
        table.reset(made);
        tabulate(device, values.data(), shape.pairs(), Position{});
    }

    // With the sort that the first query makes.
    void build() const
    {
        check(parprim_table_insert(table.get(), keys.data(), values.data(), shape.pairs(),
                                   device.stream()));
        check(parprim_table_count_matches(table.get(), nullptr, nullptr, nullptr, 0,
                                          device.stream()));
    }

    void clear() const
    {
        check(parprim_table_clear(table.get(), device.stream()));
    }
};

// The keys go round those of the table, in order.
struct IsMatch {
    const uint64_t *indices;
    const uint32_t *values;
    Shape shape;

    __device__ bool operator()(size_t i) const
    {
        const size_t query = i / shape.repeats;
        return indices[i] == query &&
               values[i] == query % shape.distinct + i % shape.repeats * shape.distinct;
    }
};

// A join in which every key has pairs.
struct Join {
    const Multimap &map;
    const uint32_t *keys;
    const size_t count, matches = count * map.shape.repeats;
    const Buffer<uint64_t> indices{matches};
    const Buffer<uint32_t> values{matches};

    void operator()() const
    {
        check(parprim_table_matches(map.table.get(), indices.data(), values.data(), nullptr, keys,
                                    count, matches, map.device.stream()));
    }

    std::string fault() const
    {
        return verify(map.device, "matches", matches,
                      IsMatch{indices.data(), values.data(), map.shape});
    }
};

// The join asks for each key once.
template <parprim_type key, bool times_join>
Result run_large(const Device &device, size_t pairs)
{
    const Multimap map(device, {pairs / 4, 4, key});
    const Join join{map, map.keys.data(), map.shape.distinct};
    Result result = times_join ? beside_limit("read", random_read_rate(device), pairs)
                               : beside_limit("cas", random_swap_rate(device), pairs);
    if (times_join) {
        map.build();
        result.ours = measure(device, no_preparation, std::cref(join));
    } else {
        result.ours = measure(
            device, [&] { map.clear(); }, [&] { map.build(); });
        join();
    }
    result.fault = join.fault();
    return result;
}

template <size_t distinct, size_t repeats>
Result run_small(const Device &device, size_t matches)
{
    const Multimap map(device, {distinct, repeats});
    const size_t count = matches / repeats;
    const Buffer<uint32_t> keys = make_keys(device, map.shape, count, distinct);
    const Buffer<uint64_t> total(1);
    const Join join{map, keys.data(), count};
    map.build();
    Result result;
    result.peer_name = "count";
    result.copy = measure(device, no_preparation, [&] {
        device.poison(join.indices.data(), join.indices.bytes());
        device.poison(join.values.data(), join.values.bytes());
    });
    result.peer = measure(device, no_preparation, [&] {
        check(parprim_table_count_matches(map.table.get(), nullptr, total.data(), keys.data(),
                                          count, device.stream()));
    });
    result.ours = measure(device, no_preparation, std::cref(join));
    result.fault = join.fault();
    return result;
}

// Builds a table and joins with it, whose keys are the first 1/256 of a larger one's entries.
Result run_subset(const Device &device, size_t pairs)
{
    const Multimap large(device, {256 * pairs, 1}), map(device, {pairs, 1});
    const Join join{map, map.keys.data(), pairs};
    const Work clear = [&] { map.clear(); };
    const Work work = [&] {
        map.build();
        join();
    };
    Result result;
    result.peer_name = "other";
    result.peer = measure(device, clear, work);
    large.build();
    check(parprim_table_entries(large.table.get(), map.keys.data(), nullptr, nullptr, pairs,
                                device.stream()));
    result.ours = measure(device, clear, work);
    result.fault = join.fault();
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "table/multimap/u32+u32/build", log2_count, run_large<PARPRIM_U32, false>);
    add_row(rows, "table/multimap/u32+u32/join", log2_count, run_large<PARPRIM_U32, true>);
    add_row(rows, "table/multimap/u128+u32/build", log2_count, run_large<PARPRIM_U128, false>);
    add_row(rows, "table/multimap/u128+u32/join", log2_count, run_large<PARPRIM_U128, true>);
    add_row(rows, "table/multimap/1000x1/join", log2_count, run_small<1000, 1>);
    add_row(rows, "table/multimap/100000x1/join", log2_count, run_small<100000, 1>);
    add_row(rows, "table/multimap/1500000x1/join", log2_count, run_small<1500000, 1>);
    add_row(rows, "table/multimap/1000x4/join", log2_count, run_small<1000, 4>);
    add_row(rows, "table/multimap/100x1024/join", log2_count, run_small<100, 1024>);
    add_row(rows, "table/multimap/subset", 20, run_subset);
}

} // namespace bench::multimap_rows
