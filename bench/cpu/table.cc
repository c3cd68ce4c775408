// A map from u32 to u32 on one thread, beside a reserved boost::unordered_flat_map.
#include "bench/cpu/machine.h"

#include <algorithm>

#if __has_include(<boost/unordered/unordered_flat_map.hpp>)
#include <boost/unordered/unordered_flat_map.hpp>
#define HAVE_FLAT_MAP
#endif

namespace bench::cpu
{
namespace
{

enum class Step { insert, find_hit, find_miss };

constexpr uint32_t unwritten = UINT32_MAX;

// Key i has the value i. Queries come in another order, or are keys that were never inserted.
struct Batch {
    Batch(const Context &context, size_t count, Step step)
        : count(count), hits(step != Step::find_miss), keys(make_array<uint32_t>(context, count)),
          values(make_array<uint32_t>(context, count)),
          queries(make_array<uint32_t>(context, count)),
          answers(make_array<uint32_t>(context, count)), found(make_array<uint8_t>(context, count))
    {
        for (size_t i = 0; i < count; i++) {
            keys[i] = scrambled<uint32_t>(i);
            values[i] = static_cast<uint32_t>(i);
            queries[i] = scrambled<uint32_t>(asked(i));
        }
    }

    size_t asked(size_t query) const
    {
        return hits ? count - 1 - query : count + query;
    }

    // Also wipes the answers.
    std::string take_fault() const
    {
        for (size_t i = 0; i < count; i++)
            if (found[i] != hits || answers[i] != (hits ? asked(i) : unwritten))
                return "query " + std::to_string(i) + " has the wrong answer";
        std::fill_n(answers.get(), count, unwritten);
        std::fill_n(found.get(), count, 0xff);
        return {};
    }

    size_t count;
    bool hits;
    std::shared_ptr<uint32_t[]> keys, values, queries, answers;
    std::shared_ptr<uint8_t[]> found;
};

// Leaves answers in the batch.
double time_step(Step step, const Work &clear, const Work &insert, const Work &find)
{
    if (step != Step::insert) {
        insert();
        return time_of(find);
    }
    const double seconds = time_of(insert, clear);
    find();
    return seconds;
}

double time_ours(const Context &context, const Batch &batch, Step step)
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
    return time_step(step, clear, insert, find);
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

double time_flat_map(const Context &context, const Batch &batch, Step step)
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
    return time_step(step, clear, insert, find);
}
#endif

template <Step step>
Result run_table(size_t count)
{
    const Context context = make_context(1);
    const Batch batch(context, count, step);
    Result result;
    result.operations = count;
    result.copy = time_copy(batch.answers.get(), batch.keys.get(), count * sizeof(uint32_t), 1);
    result.ours = time_ours(context, batch, step);
    result.fault = batch.take_fault();
#ifdef HAVE_FLAT_MAP
    if (count == full_count && result.fault.empty()) {
        result.peer_name = "boost";
        result.peer = time_flat_map(context, batch, step);
        if (const std::string fault = batch.take_fault(); !fault.empty())
            throw std::runtime_error("in the peer, " + fault);
    }
#endif
    return result;
}

} // namespace

void add_table_rows(Suite &suite)
{
    add_rows(suite, "table/u32/insert", run_table<Step::insert>);
    add_rows(suite, "table/u32/find-hit", run_table<Step::find_hit>);
    add_rows(suite, "table/u32/find-miss", run_table<Step::find_miss>);
}

} // namespace bench::cpu
