// Opening, describing and timing the CPU under test.
#include "bench/harness/machine.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>

namespace bench::cpu
{
namespace
{

using Clock = std::chrono::steady_clock;

constexpr char threads_variable[] = "PARPRIM_THREADS";
constexpr size_t most_samples = 9;
constexpr double enough_seconds = 0.25;

double seconds_since(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

// Stops only at odd counts, so that the median is a sample.
double median_of(const std::function<double()> &sample)
{
    std::vector<double> samples;
    double seconds = 0;
    while (samples.size() % 2 == 0 || (samples.size() < most_samples && seconds < enough_seconds))
        seconds += samples.emplace_back(sample());
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

double copy_once(char *to, const char *from, size_t bytes, size_t threads)
{
    std::atomic<size_t> ready = 0, done = 0;
    const auto await = [](const std::atomic<size_t> &counter, size_t value) {
        while (counter < value)
            std::this_thread::yield();
    };
    const auto copy_part = [&](size_t part) {
        ready++;
        await(ready, threads);
        const size_t begin = bytes * part / threads;
        std::memcpy(to + begin, from + begin, bytes * (part + 1) / threads - begin);
        done++;
    };
    std::vector<std::thread> others;
    for (size_t part = 1; part < threads; part++)
        others.emplace_back(copy_part, part);
    await(ready, threads - 1);
    const Clock::time_point start = Clock::now();
    copy_part(0);
    await(done, threads);
    const double seconds = seconds_since(start);
    for (std::thread &thread : others)
        thread.join();
    return seconds;
}

Context default_context()
{
    parprim_context *context = nullptr;
    check(parprim_context_create(&context, PARPRIM_DEVICE_HOST));
    return {context, parprim_context_destroy};
}

std::string model_name()
{
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);)
        if (const size_t colon = line.find(": ");
            line.find("model name") == 0 && colon != line.npos)
            return line.substr(colon + 2);
    return "An unnamed processor";
}

std::string default_description()
{
    const Context context = default_context();
    const char *text = nullptr;
    check(parprim_context_describe(context.get(), &text));
    return text;
}

std::string describe()
{
    return model_name() + " (" + default_description() + "), parprim " + parprim_version();
}

} // namespace

// The public interface gives the count only in a context's description.
size_t all_threads()
{
    static const size_t threads = [] {
        const std::string text = default_description();
        size_t count = 0;
        if (std::sscanf(text.c_str(), "CPU, %zu thread", &count) != 1)
            throw std::runtime_error("no thread count in \"" + text + "\"");
        return count;
    }();
    return threads;
}

Context make_context(size_t threads)
{
    const std::string usual = std::to_string(all_threads());
    setenv(threads_variable, std::to_string(threads).c_str(), 1);
    Context context = default_context();
    setenv(threads_variable, usual.c_str(), 1);
    return context;
}

void *allocate(const Context &context, size_t bytes)
{
    void *memory = nullptr;
    check(parprim_alloc(context.get(), &memory, bytes, PARPRIM_MEMORY_DEVICE));
    return std::memset(memory, 0xff, bytes);
}

double time_of(const Work &work, const Work &prepare)
{
    return median_of([&] {
        prepare();
        const Clock::time_point start = Clock::now();
        work();
        return seconds_since(start);
    });
}

double time_copy(void *to, const void *from, size_t bytes, size_t threads)
{
    const double seconds = median_of([&] {
        return copy_once(static_cast<char *>(to), static_cast<const char *>(from), bytes, threads);
    });
    std::memset(to, 0xff, bytes); // so that an unwritten output fails its check
    return seconds;
}

void add_rows(Suite &suite, const std::string &stem, Result (*run)(size_t count))
{
    const std::string name = row_name("cpu/" + stem, log2_count);
    suite.rows.push_back({name, [run] { return run(full_count); }});
    suite.rows.push_back({name + "/10", [run] { return run(full_count / 10); }});
}

} // namespace bench::cpu

bench::Suite bench::cpu_suite()
{
    Suite suite{{}, cpu::describe, [] { return true; }};
    cpu::add_scan_rows(suite);
    cpu::add_map_rows(suite);
    cpu::add_sort_rows(suite);
    cpu::add_skew_rows(suite);
    cpu::add_table_rows(suite);
    cpu::add_text_rows(suite);
    cpu::add_expand_rows(suite);
    cpu::add_fill_rows(suite);
    cpu::add_multimap_rows(suite);
    return suite;
}
