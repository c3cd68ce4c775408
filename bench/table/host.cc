// A map from u32 to u32 on one thread, beside a reserved boost::unordered_flat_map.
#include "bench/harness/machine.h"

#include <algorithm>
#include <array>
#include <map>

#if __has_include(<boost/unordered/unordered_flat_map.hpp>)
#include <boost/unordered/unordered_flat_map.hpp>
#define HAVE_FLAT_MAP
#endif

namespace bench::cpu
{
namespace
{

enum Step { insert_keys, find_hits, find_misses, steps };

constexpr uint32_t unwritten = UINT32_MAX;

// Key i has the value i.
struct Batch {
    Batch(const Context &context, size_t count)
        : count(count), keys(make_array<uint32_t>(context, count)),
          values(make_array<uint32_t>(context, count)),
          queries(make_array<uint32_t>(context, count)),
          answers(make_array<uint32_t>(context, count)), found(make_array<uint8_t>(context, count))
    {
        for (size_t i = 0; i < count; i++) {
            keys[i] = scrambled<uint32_t>(i);
            values[i] = static_cast<uint32_t>(i);
        }
    }

    size_t count;
    Array<uint32_t> keys, values, queries, answers;
    Array<uint8_t> found;
};

struct Timing {
    std::array<double, steps> seconds;
    std::string fault;
};

// Hits are asked for in another order than that of insertion. They also check the insertion.
Timing time_steps(const Batch &batch, const Work &clear, const Work &insert, const Work &find)
{
    Timing timing{{time_of(insert, clear)}, {}};
    for (const Step step : {find_hits, find_misses}) {
        const bool hits = step == find_hits;
        const auto asked = [&](size_t i) { return hits ? batch.count - 1 - i : batch.count + i; };
        for (size_t i = 0; i < batch.count; i++)
            batch.queries[i] = scrambled<uint32_t>(asked(i));
        std::fill_n(batch.answers.get(), batch.count, unwritten);
        std::fill_n(batch.found.get(), batch.count, 0xff);
        timing.seconds[step] = time_of(find);
        for (size_t i = 0; i < batch.count && timing.fault.empty(); i++)
            if (batch.found[i] != hits || batch.answers[i] != (hits ? asked(i) : unwritten))
                timing.fault =
                    (hits ? "hit " : "miss ") + std::to_string(i) + " has the wrong answer";
    }
    return timing;
}

Timing time_ours(const Context &context, const Batch &batch)
{
    parprim_table *table = nullptr;
    check(parprim_table_create(context.get(), &table, PARPRIM_U32, PARPRIM_U32, batch.count, 0));
    const std::shared_ptr<parprim_table> owner(table, parprim_table_destroy);
    const Work insert = [&] {
        check(parprim_table_insert(table, batch.keys.get(), batch.values.get(), batch.count,
                                   nullptr));
    };
    const Work find = [&] {
        check(parprim_table_find(table, batch.answers.get(), batch.found.get(), batch.queries.get(),
                                 batch.count, nullptr));
    };
    const Work clear = [&] { check(parprim_table_clear(table, nullptr)); };
    return time_steps(batch, clear, insert, find);
}

#ifdef HAVE_FLAT_MAP
template <class T>
struct Allocator {
    using value_type = T;

    explicit Allocator(const Context &context) : context(context) {}
    template <class Other>
    Allocator(const Allocator<Other> &other) : context(other.context)
    {
    }

    T *allocate(size_t count) const
    {
        return static_cast<T *>(cpu::allocate(context, count * sizeof(T)));
    }
    void deallocate(T *memory, size_t) const
    {
        parprim_free(context.get(), memory);
    }
    bool operator==(const Allocator &other) const
    {
        return context == other.context;
    }

    Context context;
};

Timing time_flat_map(const Context &context, const Batch &batch)
{
    using Memory = Allocator<std::pair<const uint32_t, uint32_t>>;
    boost::unordered_flat_map<uint32_t, uint32_t, boost::hash<uint32_t>, std::equal_to<>, Memory>
        map{Memory(context)};
    map.reserve(batch.count);
    const Work insert = [&, count = batch.count, keys = batch.keys.get(),
                         values = batch.values.get()] {
        for (size_t i = 0; i < count; i++)
            map.insert_or_assign(keys[i], values[i]);
    };
    const Work find = [&, count = batch.count, queries = batch.queries.get(),
                       answers = batch.answers.get(), found = batch.found.get()] {
        for (size_t i = 0; i < count; i++) {
            const auto entry = map.find(queries[i]);
            found[i] = entry != map.end();
            if (entry != map.end())
                answers[i] = entry->second;
        }
    };
    const Work clear = [&] { map.clear(); };
    return time_steps(batch, clear, insert, find);
}
#endif

std::array<Result, steps> run_steps(size_t count)
{
    const Context context = make_context(1);
    const Batch batch(context, count);
    const double copy =
        time_copy(batch.answers.get(), batch.keys.get(), count * sizeof(uint32_t), 1);
    const Timing ours = time_ours(context, batch);
    Timing peer{};
#ifdef HAVE_FLAT_MAP
    if (count == full_count)
        peer = time_flat_map(context, batch);
#endif
    if (!peer.fault.empty())
        throw std::runtime_error("in the peer, " + peer.fault);
    std::array<Result, steps> results;
    for (size_t step = 0; step < steps; step++)
        results[step] = {ours.seconds[step], peer.seconds[step], copy, "boost", count, ours.fault};
    return results;
}

// Filling the peer takes seconds, so the rows of one size share a run.
const std::array<Result, steps> &results_for(size_t count)
{
    static std::map<size_t, std::array<Result, steps>> results;
    if (results.count(count) == 0)
        results.emplace(count, run_steps(count));
    return results.at(count);
}

template <Step step>
Result run_table(size_t count)
{
    return results_for(count)[step];
}

} // namespace

void add_table_rows(Suite &suite)
{
    add_rows(suite, "table/u32/insert", run_table<insert_keys>);
    add_rows(suite, "table/u32/find-hit", run_table<find_hits>);
    add_rows(suite, "table/u32/find-miss", run_table<find_misses>);
}

} // namespace bench::cpu
