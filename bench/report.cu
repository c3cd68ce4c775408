// The benchmark's output. Each line is flushed, so that a run that is cut short keeps its rows.
#include "bench/report.cuh"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace bench
{
namespace
{

constexpr int name_width = 36;

double figure(const Result &result, double seconds)
{
    return result.operations > 0 ? result.operations / seconds / 1e9 : seconds * 1e3;
}

} // namespace

Report::Report(bool csv, const std::string &machine) : csv_(csv)
{
    std::fprintf(csv ? stderr : stdout, "%s\n", machine.c_str());
    if (csv)
        std::puts("row,unit,ours,peer,peer_name,copy,ratio,check");
    else
        std::printf("%-*s %8s %8s %4s %8s %-5s %6s\n", name_width, "row", "ours", "peer", "",
                    "copy", "unit", "ratio");
    std::fflush(stdout);
}

void Report::add(const Row &row, const Result &result)
{
    enter_group(row.group);
    const char *name = row.name.c_str();
    const char *unit = result.operations > 0 ? "Gop/s" : "ms";
    const double ours = figure(result, result.ours);
    const double peer = figure(result, result.peer);
    const double copy = figure(result, result.copy);
    const double ratio = result.peer / result.ours;
    const bool right = result.fault.empty();

    if (csv_)
        std::printf("%s,%s,%.6g,%.6g,%s,%.6g,%.4f,%s\n", name, unit, ours, peer, result.peer_name,
                    copy, ratio, right ? "ok" : "wrong");
    else
        std::printf("%-*s %8.4g %8.4g %-4s %8.4g %-5s %5.2fx%s\n", name_width, name, ours, peer,
                    result.peer_name, copy, unit, ratio, right ? "" : " WRONG");
    std::fflush(stdout);

    if (right)
        members_.push_back({row.name, ratio});
    else
        std::fprintf(stderr, "%s: %s\n", name, result.fault.c_str());
}

void Report::add_error(const Row &row, const std::string &message)
{
    enter_group(row.group);
    if (csv_)
        std::printf("%s,,,,,,,error\n", row.name.c_str());
    else
        std::printf("%-*s ERROR\n", name_width, row.name.c_str());
    std::fflush(stdout);
    std::fprintf(stderr, "%s: %s\n", row.name.c_str(), message.c_str());
}

void Report::finish()
{
    enter_group({});
}

void Report::enter_group(const std::string &group)
{
    if (group == group_)
        return;
    if (!group_.empty() && members_.size() > 1)
        summarize();
    group_ = group;
    members_.clear();
}

void Report::summarize() const
{
    double logs = 0;
    for (const Member &member : members_)
        logs += std::log(member.ratio);
    const double mean = std::exp(logs / members_.size());
    const Member &worst =
        *std::min_element(members_.begin(), members_.end(),
                          [](const Member &a, const Member &b) { return a.ratio < b.ratio; });

    const char *group = group_.c_str();
    if (csv_)
        std::printf("%s/geomean,,,,,,%.4f,\n%s/worst,,,,,,%.4f,\n", group, mean, group,
                    worst.ratio);
    else
        std::printf("= %s, %zu rows: geometric mean %.2fx, worst %.2fx (%s)\n", group,
                    members_.size(), mean, worst.ratio, worst.name.c_str());
    std::fflush(stdout);
}

} // namespace bench
