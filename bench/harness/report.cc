// The benchmark's output. Each line is flushed, so that a run that is cut short keeps its rows.
#include "bench/harness/report.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace bench
{
namespace
{

constexpr int name_width = 38;
constexpr int peer_width = 9;

// Billions of operations a second, or milliseconds.
double figure(const Result &result, double seconds)
{
    const auto operations = static_cast<double>(result.operations);
    return operations > 0 && seconds > 0 ? operations / seconds / 1e9 : seconds * 1e3;
}

std::string formatted(const char *format, double number)
{
    char text[32];
    std::snprintf(text, sizeof text, format, number);
    return text;
}

} // namespace

void Report::start(const std::string &machine)
{
    std::fprintf(csv_ ? stderr : stdout, "%s\n", machine.c_str());
    if (!csv_)
        std::printf("%-*s %8s %8s %*s %8s %-5s %6s\n", name_width, "row", "ours", "peer",
                    peer_width, "", "copy", "unit", "ratio");
    else if (!started_)
        std::puts("row,unit,ours,peer,peer_name,copy,ratio,check");
    started_ = true;
    std::fflush(stdout);
}

void Report::add(const Measurement &row, const Result &result)
{
    enter_group(row.group);
    const char *name = row.name.c_str();
    const char *unit = result.operations > 0 ? "Gop/s" : "ms";
    const double ours = figure(result, result.ours);
    const double copy = figure(result, result.copy);
    const double ratio = result.peer / result.ours;
    const bool right = result.fault.empty();

    std::string peer, peer_name, ratio_text;
    if (result.peer > 0) {
        peer = formatted(csv_ ? "%.6g" : "%.4g", figure(result, result.peer));
        peer_name = result.peer_name;
        ratio_text = formatted(csv_ ? "%.4f" : "%.2fx", ratio);
    }
    if (csv_)
        std::printf("%s,%s,%.6g,%s,%s,%.6g,%s,%s\n", name, unit, ours, peer.c_str(),
                    peer_name.c_str(), copy, ratio_text.c_str(), right ? "ok" : "wrong");
    else
        std::printf("%-*s %8.4g %8s %-*s %8.4g %-5s %6s%s\n", name_width, name, ours, peer.c_str(),
                    peer_width, peer_name.c_str(), copy, unit, ratio_text.c_str(),
                    right ? "" : " WRONG");
    std::fflush(stdout);

    if (!right)
        std::fprintf(stderr, "%s: %s\n", name, result.fault.c_str());
    else if (result.peer > 0)
        members_.push_back({row.name, ratio});
}

void Report::add_error(const Measurement &row, const std::string &message)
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
    const double mean = std::exp(logs / static_cast<double>(members_.size()));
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
