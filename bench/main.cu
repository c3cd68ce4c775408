// parprim-bench: reads the command line, picks rows and runs them.
#include "bench/device.cuh"
#include "bench/report.cuh"
#include "bench/row.cuh"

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
several; cuSPARSE for linear algebra; or for tables the hardware's rate of
random reads (read) or compare-and-swaps (cas). A row has none if the toolkit
lacks its primitive. A ratio above 1 means parprim is faster.

A row runs if any FILTER, a substring or glob, occurs in its name; with no FILTER
all do. For example: parprim-bench scan/i32/2^28 'sort/*/zipf'

  --list  print the rows' names without running them
  --csv   print CSV; the device and versions go to standard error
  --help  print this text

Exit status: 0 if every output was right, 1 if not, 2 for a wrong command line.
)";

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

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

bool matches(const Row &row, const std::string &filter)
{
    return fnmatch(('*' + filter + '*').c_str(), row.name.c_str(), 0) == 0;
}

Rows choose_rows(const std::vector<std::string> &filters)
{
    Rows all;
    add_scan_rows(all);
    add_segmented_scan_rows(all);
    add_select_rows(all);
    add_elementwise_rows(all);
    add_histogram_rows(all);
    add_reduce_rows(all);
    add_sort_rows(all);
    add_sort_option_rows(all);
    add_segment_rows(all);
    add_top_k_rows(all);
    add_multisplit_rows(all);
    add_merge_rows(all);
    add_lookup_rows(all);
    add_linear_rows(all);
    add_coding_rows(all);
    add_table_rows(all);
    add_table_kind_rows(all);
    add_text_rows(all);
#if HAVE_CUDPP
    add_cudpp_rows(all);
#endif

    // A mistyped filter must not pass for a row that ran.
    for (const std::string &filter : filters)
        if (std::none_of(all.begin(), all.end(), [&](auto &row) { return matches(row, filter); }))
            throw UsageError("no row matches " + filter + "; try --list");

    Rows chosen;
    for (const Row &row : all)
        if (filters.empty() || std::any_of(filters.begin(), filters.end(),
                                           [&](auto &filter) { return matches(row, filter); }))
            chosen.push_back(row);
    return chosen;
}

// Returns whether every row ran and was right.
bool run_rows(const Rows &rows, bool csv)
{
    const Device device;
    Report report(csv, device.describe());
    bool all_right = true;
    for (const Row &row : rows) {
        try {
            device.settle();
            const Result result = row.run(device);
            report.add(row, result);
            all_right = all_right && result.fault.empty();
        } catch (const std::runtime_error &error) {
            report.add_error(row, error.what());
            all_right = false;
            // Later rows can run after a lack of memory, but not after a kernel's fault.
            cudaGetLastError();
            if (cudaDeviceSynchronize() != cudaSuccess)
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
    const Rows rows = choose_rows(options.filters);
    if (!options.list)
        return run_rows(rows, options.csv);
    for (const Row &row : rows)
        std::puts(row.name.c_str());
    return true;
}

} // namespace
} // namespace bench

int main(int argc, char **argv)
{
    try {
        const bool all_right = bench::run(bench::parse(argc, argv));
        if (std::fflush(stdout) != 0 || std::ferror(stdout))
            throw std::runtime_error("cannot write to standard output");
        return all_right ? 0 : 1;
    } catch (const bench::UsageError &error) {
        std::fprintf(stderr, "parprim-bench: %s\n", error.what());
        return 2;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "parprim-bench: %s\n", error.what());
        return 1;
    }
}
