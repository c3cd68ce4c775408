// The CPU under test, and what its rows share. Failures are exceptions.
#ifndef BENCH_CPU_MACHINE_H
#define BENCH_CPU_MACHINE_H

#include "bench/harness/status.h"
#include "bench/harness/suite.h"

#include <cstdint>
#include <memory>

namespace bench::cpu
{

using Work = std::function<void()>;
using Context = std::shared_ptr<parprim_context>;

// The threads that parprim takes, by the affinity mask, the CPU quota and PARPRIM_THREADS.
size_t all_threads();

Context make_context(size_t threads);

// Memory from parprim, already touched. Peers use it too, so both sides have the same page size.
void *allocate(const Context &context, size_t bytes);

struct Free {
    Context context;

    void operator()(void *memory) const
    {
        parprim_free(context.get(), memory);
    }
};

template <class T>
using Array = std::unique_ptr<T[], Free>;

template <class T>
Array<T> make_array(const Context &context, size_t count)
{
    return {static_cast<T *>(allocate(context, count * sizeof(T))), Free{context}};
}

template <class Planner, class... Arguments>
std::shared_ptr<parprim_plan> make_plan(const Context &context, Planner planner,
                                        Arguments... arguments)
{
    parprim_plan *plan = nullptr;
    check(planner(context.get(), &plan, arguments...));
    return {plan, parprim_plan_destroy};
}

// Wall seconds for one call: the median of up to 9, or a single one if that is slow. `prepare` runs
// untimed before each.
double time_of(
    const Work &work, const Work &prepare = [] {});

// The same for a memcpy that is cut evenly among threads which are already running.
double time_copy(void *to, const void *from, size_t bytes, size_t threads);

// Looks random, and is one-to-one on the words of either width.
template <class Word>
Word scrambled(size_t index)
{
    auto word = static_cast<Word>(index);
    for (int round = 0; round < 3; round++) {
        word = (word + 1) * static_cast<Word>(0xd1342543de82ef95);
        word ^= word >> 4 * sizeof word;
    }
    return word;
}

constexpr int log2_count = 26;
constexpr size_t full_count = size_t{1} << log2_count;

// Appends a row of the full size, and one of a tenth, which shows the growth and needs no peer.
void add_rows(Suite &suite, const std::string &stem, Result (*run)(size_t count));

void add_map_rows(Suite &suite);
void add_scan_rows(Suite &suite);
void add_sort_rows(Suite &suite);
void add_skew_rows(Suite &suite);
void add_table_rows(Suite &suite);
void add_text_rows(Suite &suite);
void add_expand_rows(Suite &suite);
void add_fill_rows(Suite &suite);
void add_multimap_rows(Suite &suite);

} // namespace bench::cpu

#endif
