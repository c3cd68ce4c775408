// Sorts of uniform keys on the CPU, beside the standard library's parallel sorts and vqsort.
#include "bench/harness/machine.h"

#include <algorithm>

#if HAVE_TBB
#include <execution>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#endif
#if HAVE_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#endif

namespace bench::cpu
{
namespace
{

// How the peers hold a key with its value.
template <class Key>
struct Pair {
    Key key;
    uint32_t value;

    bool operator<(const Pair &other) const
    {
        return key < other.key;
    }
};

// Keys repeat, even wide ones, so that stability shows.
template <class Key>
Key key_at(size_t index)
{
    return static_cast<Key>(scrambled<uint64_t>(index % 1024 == 1 ? index - 1 : index));
}

// Without values, a sum of hashes stands for the set of keys.
template <class Key>
std::string fault_of(const Key *keys, const uint32_t *values, size_t count)
{
    uint64_t balance = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (keys[i] < keys[i - 1] ||
                      (values && keys[i] == keys[i - 1] && values[i] <= values[i - 1])))
            return "item " + std::to_string(i) + " is out of order";
        if (values && (values[i] >= count || key_at<Key>(values[i]) != keys[i]))
            return "item " + std::to_string(i) + " has another key's value";
        balance += scrambled<uint64_t>(keys[i]) - scrambled<uint64_t>(key_at<Key>(i));
    }
    return balance == 0 ? "" : "the keys are not those of the input";
}

template <class Key, bool has_values>
Result time_ours(const Context &context, size_t count)
{
    // Keys and values lie in one block, which one copy moves.
    constexpr size_t value_bytes = has_values ? sizeof(uint32_t) : 0;
    const size_t bytes = count * (sizeof(Key) + value_bytes);
    const auto in = make_array<char>(context, bytes), out = make_array<char>(context, bytes);
    const auto keys_of = [](auto &block) { return reinterpret_cast<Key *>(block.get()); };
    const auto values_of = [&](auto &block) {
        return has_values ? reinterpret_cast<uint32_t *>(keys_of(block) + count) : nullptr;
    };
    for (size_t i = 0; i < count; i++) {
        keys_of(in)[i] = key_at<Key>(i);
        if constexpr (has_values)
            values_of(in)[i] = static_cast<uint32_t>(i);
    }
    const parprim_type type = sizeof(Key) == 4 ? PARPRIM_U32 : PARPRIM_U64;
    const auto plan = make_plan(context, parprim_plan_sort, type, value_bytes, count, 0);

    Result result;
    result.copy = time_copy(out.get(), in.get(), bytes, all_threads());
    result.ours = time_of([&] {
        check(parprim_sort(plan.get(), keys_of(out), values_of(out), keys_of(in), values_of(in),
                           count, nullptr));
    });
    result.fault = fault_of(keys_of(out), values_of(out), count);
    return result;
}

// Times a sort in place, and makes it the result's peer if it is the fastest so far.
template <class Key, bool has_values, class Sort>
void race(Result &result, const Context &context, size_t count, const char *name, Sort sort)
{
    using Item = std::conditional_t<has_values, Pair<Key>, Key>;
    const auto array = make_array<Item>(context, count);
    Item *const items = array.get();
    const Work fill = [&] {
        for (size_t i = 0; i < count; i++)
            if constexpr (has_values)
                items[i] = {key_at<Key>(i), static_cast<uint32_t>(i)};
            else
                items[i] = key_at<Key>(i);
    };
    const double seconds = time_of([&] { sort(items, items + count); }, fill);
    if (!std::is_sorted(items, items + count))
        throw std::runtime_error(std::string(name) + " did not sort");
    if (result.peer == 0 || seconds < result.peer) {
        result.peer = seconds;
        result.peer_name = name;
    }
}

// Two rows show this one measurement, each beside its own peer.
template <class Key, bool has_values>
Result ours_at_full_size(const Context &context)
{
    static const Result result = time_ours<Key, has_values>(context, full_count);
    return result;
}

template <class Key, bool has_values>
Result run_sort(size_t count)
{
    const Context context = make_context(all_threads());
    if (count < full_count)
        return time_ours<Key, has_values>(context, count);
    Result result = ours_at_full_size<Key, has_values>(context);
#if HAVE_TBB
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, all_threads());
    tbb::task_arena(static_cast<int>(all_threads())).execute([&] {
        race<Key, has_values>(result, context, count, "std::sort", [](auto *begin, auto *end) {
            std::sort(std::execution::par, begin, end);
        });
        race<Key, has_values>(result, context, count, "stable", [](auto *begin, auto *end) {
            std::stable_sort(std::execution::par, begin, end);
        });
    });
#endif
    return result;
}

#if HAVE_HIGHWAY
// vqsort has one thread, whatever parprim has.
template <class Key, bool is_alone>
Result run_beside_vqsort()
{
    const Context context = make_context(is_alone ? 1 : all_threads());
    Result result = is_alone ? time_ours<Key, false>(context, full_count)
                             : ours_at_full_size<Key, false>(context);
    const hwy::Sorter sorter;
    race<Key, false>(result, context, full_count, "vqsort", [&](Key *begin, Key *end) {
        sorter(begin, end - begin, hwy::SortAscending());
    });
    return result;
}
#endif

} // namespace

void add_sort_rows(Suite &suite)
{
    add_rows(suite, "sort/u32", run_sort<uint32_t, false>);
    add_rows(suite, "sort/u64", run_sort<uint64_t, false>);
    add_rows(suite, "sort/u32+u32", run_sort<uint32_t, true>);
    add_rows(suite, "sort/u64+u32", run_sort<uint64_t, true>);
#if HAVE_HIGHWAY
    const auto add = [&](const std::string &name, Result (*run)()) {
        suite.rows.push_back({row_name("cpu/sort/" + name, log2_count), run});
    };
    add("u32/vqsort", run_beside_vqsort<uint32_t, false>);
    add("u64/vqsort", run_beside_vqsort<uint64_t, false>);
    add("u32/vqsort/1-thread", run_beside_vqsort<uint32_t, true>);
    add("u64/vqsort/1-thread", run_beside_vqsort<uint64_t, true>);
#endif
}

} // namespace bench::cpu
