// parprim-bench: reads the command line, picks rows and runs them.
#include "bench/harness/program.h"
#include "bench/harness/report.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

namespace bench
{
namespace
{

constexpr char usage[] = R"(Usage: parprim-bench [--list] [--csv] [FILTER]...
Times parprim on CUDA device 0 beside a peer and a device copy of the input, and
checks every output. The peer is CUB or Thrust, the fastest way where they have
several; cuSPARSE for linear algebra; for tables the hardware's rate of random
reads (read) or compare-and-swaps (cas); and for the rest parprim on the CPU
(cpu) or libdivsufsort. A row has none if the toolkit lacks its primitive.
A ratio above 1 means parprim is faster. PARPRIM_BENCH_TEXT names the input of
the rows text/*/file.

Rows named cpu/... need no GPU. Both sides use as many threads as parprim takes
(see PARPRIM_THREADS), tables one. The peers are a threaded memcpy, the faster of
the parallel std::sort and std::stable_sort, Highway's vqsort on one thread and
boost::unordered_flat_map, as far as the build found them. The rows cpu/map/...
have one thread, and a compiled loop as their peer. A row cpu/skew/... sets the
slowest distribution against random keys.

A row runs if any FILTER, a substring or glob, occurs in its name; with no FILTER
all do. For example: parprim-bench scan/i32/2^28 'sort/*/zipf'

  --list  print the rows' names without running them
  --csv   print CSV; the device and versions go to standard error
  --help  print this text

Exit status: 0 if every output was right, 1 if not, 2 for a wrong command line.
)";

struct Options {
    bool help = false;
    bool list = false;
    bool csv = false;
    std::vector<std::string> filters;
};

Options parse(int argc, char **argv)
{
    Options options;
    for (int i = 1; i < argc; i++) {
        const std::string argument = argv[i];
        if (argument == "--help")
            options.help = true;
        else if (argument == "--list")
            options.list = true;
        else if (argument == "--csv")
            options.csv = true;
        else if (argument[0] == '-')
            throw UsageError("unknown option " + argument + "; try --help");
        else
            options.filters.push_back(argument);
    }
    return options;
}

bool matches(const Measurement &row, const std::string &filter)
{
    return fnmatch(('*' + filter + '*').c_str(), row.name.c_str(), 0) == 0;
}

std::vector<Suite> choose_rows(const std::vector<std::string> &filters)
{
    std::vector<Suite> suites;
#if HAVE_CUDA
    suites.push_back(gpu_suite());
#endif
    suites.push_back(cpu_suite());

    // A mistyped filter must not pass for a row that ran.
    for (const std::string &filter : filters) {
        const auto has_match = [&](const Suite &suite) {
            return std::any_of(suite.rows.begin(), suite.rows.end(),
                               [&](auto &row) { return matches(row, filter); });
        };
        if (std::none_of(suites.begin(), suites.end(), has_match))
            throw UsageError("no row matches " + filter + "; try --list");
    }

    const auto unwanted = [&](const Measurement &row) {
        return !filters.empty() && std::none_of(filters.begin(), filters.end(),
                                                [&](auto &filter) { return matches(row, filter); });
    };
    for (Suite &suite : suites)
        suite.rows.erase(std::remove_if(suite.rows.begin(), suite.rows.end(), unwanted),
                         suite.rows.end());
    return suites;
}

// Returns whether every row ran and was right.
bool run_rows(const Suite &suite, Report &report)
{
    report.start(suite.open());
    bool all_right = true;
    for (const Measurement &row : suite.rows) {
        try {
            const Result result = row.run();
            report.add(row, result);
            all_right = all_right && result.fault.empty();
        } catch (const std::runtime_error &error) {
            report.add_error(row, error.what());
            all_right = false;
            if (!suite.recover())
                break;
        }
    }
    report.finish();
    return all_right;
}

bool run(const Options &options)
{
    if (options.help) {
        std::fputs(usage, stdout);
        return true;
    }
    Report report(options.csv);
    bool all_right = true;
    for (const Suite &suite : choose_rows(options.filters)) {
        if (options.list)
            for (const Measurement &row : suite.rows)
                std::puts(row.name.c_str());
        else if (!suite.rows.empty())
            all_right = run_rows(suite, report) && all_right;
    }
    return all_right;
}

} // namespace
} // namespace bench

int main(int argc, char **argv)
{
    return bench::run_program("parprim-bench",
                              [&] { return bench::run(bench::parse(argc, argv)); });
}
