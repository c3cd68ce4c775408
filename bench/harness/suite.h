// What the driver knows of a processor: its rows, and how to open it.
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench
{

// Times are seconds for one call.
struct Result {
    double ours = 0;
    double peer = 0; // 0 if there is none
    double copy = 0; // a copy of the input on the same processor
    const char *peer_name = "cub";
    size_t operations = 0; // unless 0, the report gives rates instead of times
    std::string fault;     // empty if our output was right
};

struct Measurement {
    std::string name;
    std::function<Result()> run;
    std::string group = {};
};

struct Suite {
    std::vector<Measurement> rows;
    std::function<std::string()> open; // comes before any row, and describes the processor
    std::function<bool()> recover;     // after a row threw: whether others can still run
};

Suite gpu_suite();
Suite cpu_suite();

// Every row's name has its size.
inline std::string row_name(const std::string &stem, int log2_count)
{
    return stem + "/2^" + std::to_string(log2_count);
}

} // namespace bench

#endif
