// The grids' output. Each line of CSV is flushed, so that a run that is cut short keeps its cells.
#include "bench/harness/grid/report.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace bench
{
namespace
{

using Entry = GridReport::Entry;
using Entries = std::vector<const Entry *>;
using Label = std::function<std::string(const Cell &)>;

constexpr double least_tie = 0.97; // a lower ratio is a loss, and not noise
constexpr size_t most_complaints = 20;

// Groups by label, in the order in which the labels first come.
std::vector<std::pair<std::string, Entries>> group(const Entries &entries, const Label &label)
{
    std::vector<std::pair<std::string, Entries>> groups;
    std::map<std::string, size_t> place;
    for (const Entry *entry : entries) {
        const auto [found, is_new] = place.emplace(label(entry->cell), groups.size());
        if (is_new)
            groups.emplace_back(found->first, Entries{});
        groups[found->second].second.push_back(entry);
    }
    return groups;
}

template <class Key>
Entries sorted_by(Entries entries, Key key)
{
    std::stable_sort(entries.begin(), entries.end(),
                     [&](const Entry *a, const Entry *b) { return key(*a) < key(*b); });
    return entries;
}

// The geometric mean and the worst ratio, of the keys of that width or, for 0, of all.
void print_figures(std::FILE *out, const Entries &entries, size_t key_bytes)
{
    double logs = 0, count = 0, worst = HUGE_VAL;
    for (const Entry *entry : entries) {
        if (key_bytes != 0 && entry->cell.type.bytes != key_bytes)
            continue;
        logs += std::log(entry->outcome.ratio());
        worst = std::min(worst, entry->outcome.ratio());
        count++;
    }
    if (count > 0)
        std::fprintf(out, "  %5.2f %5.2f", std::exp(logs / count), worst);
    else
        std::fprintf(out, "%13s", "");
}

void print_means(std::FILE *out, const Entries &entries)
{
    std::set<size_t> widths;
    for (const Entry *entry : entries)
        widths.insert(entry->cell.type.bytes);

    const auto print_line = [&](const std::string &label, const Entries &members) {
        std::fprintf(out, "  %-14s", label.c_str());
        print_figures(out, members, 0);
        for (const size_t bytes : widths)
            print_figures(out, members, bytes);
        std::fputc('\n', out);
    };
    const auto print_groups = [&](const Entries &ordered, const Label &label) {
        if (const auto groups = group(ordered, label); groups.size() > 1)
            for (const auto &[name, members] : groups)
                print_line(name, members);
    };

    std::fprintf(out, "  %-14s%13s", "mean, worst", "all keys");
    for (const size_t bytes : widths)
        std::fprintf(out, "%9zu-bit", 8 * bytes);
    std::fputc('\n', out);
    print_line("all cells", entries);
    print_groups(entries, [](const Cell &cell) { return cell.mode; });
    print_groups(sorted_by(entries, [](const Entry &entry) { return entry.cell.length; }),
                 [](const Cell &cell) { return size_name(cell.length); });
    print_groups(entries, [](const Cell &cell) { return "rows=" + std::to_string(cell.rows); });
    print_groups(sorted_by(entries, [](const Entry &entry) { return entry.cell.k; }),
                 [](const Cell &cell) { return "k=" + std::to_string(cell.k); });
    print_groups(entries, [](const Cell &cell) { return cell.input; });
}

void print_spreads(std::FILE *out, const Entries &entries)
{
    const auto percentile = [&](Timing Outcome::*side, size_t percent) {
        const auto spread = [&](const Entry &entry) { return (entry.outcome.*side).spread; };
        return 100 * spread(*sorted_by(entries, spread)[entries.size() * percent / 100]);
    };
    std::fprintf(out,
                 "  spread in the median cell and at the 95th percentile: ours %.1f%%, %.1f%%; "
                 "the peer's %.1f%%, %.1f%%\n",
                 percentile(&Outcome::ours, 50), percentile(&Outcome::ours, 95),
                 percentile(&Outcome::peer, 50), percentile(&Outcome::peer, 95));
}

void print_worst(std::FILE *out, const Entries &entries, size_t count)
{
    Entries worst = sorted_by(entries, [](const Entry &entry) { return entry.outcome.ratio(); });
    worst.resize(std::min(count, worst.size()));
    if (!worst.empty())
        std::fprintf(out, "  ratio   ours, us spread   peer, us spread  worst cells\n");
    for (const Entry *entry : worst) {
        const Outcome &outcome = entry->outcome;
        std::fprintf(out, "  %5.2f %10.1f %5.1f%% %10.1f %5.1f%%  %s\n", outcome.ratio(),
                     1e6 * outcome.ours.seconds, 100 * outcome.ours.spread,
                     1e6 * outcome.peer.seconds, 100 * outcome.peer.spread,
                     entry->cell.name().c_str());
    }
}

void print_heading(std::FILE *out, const std::string &grid, const Entries &entries)
{
    std::map<std::string, size_t> peers;
    size_t losses = 0;
    for (const Entry *entry : entries) {
        peers[entry->outcome.peer_name]++;
        losses += entry->outcome.ratio() < least_tie ? 1 : 0;
    }
    std::fprintf(out, "\n%s: %zu cells, %zu below %.2f\n", grid.c_str(), entries.size(), losses,
                 least_tie);
    for (const auto &[name, cells] : peers)
        std::fprintf(out, "  %zu against %s\n", cells, name.c_str());
}

} // namespace

GridReport::GridReport(bool csv, const std::string &machine)
    : csv_(csv), summary_(csv ? stderr : stdout)
{
    std::fprintf(summary_, "%s\n", machine.c_str());
    if (csv_)
        std::printf("# %s\ngrid,type,mode,input,length,rows,k,ours_us,ours_spread,peer_us,"
                    "peer_spread,peer_name,ratio,check\n",
                    machine.c_str());
    std::fflush(stdout);
}

void GridReport::add(const Cell &cell, const Outcome &outcome)
{
    print_csv(cell, &outcome, outcome.fault.empty() ? "ok" : "wrong");
    if (outcome.fault.empty())
        entries_.push_back({cell, outcome});
    else
        complain(cell, outcome.fault);
}

void GridReport::add_skip(const Cell &cell, const std::string &reason)
{
    print_csv(cell, nullptr, "skip");
    skips_[cell.grid + ": " + reason]++;
}

void GridReport::add_error(const Cell &cell, const std::string &message)
{
    print_csv(cell, nullptr, "error");
    complain(cell, message);
}

void GridReport::summarize(size_t worst_cells) const
{
    Entries all;
    for (const Entry &entry : entries_)
        all.push_back(&entry);
    for (const auto &[grid, entries] : group(all, [](const Cell &cell) { return cell.grid; })) {
        print_heading(summary_, grid, entries);
        print_spreads(summary_, entries);
        print_means(summary_, entries);
        print_worst(summary_, entries, worst_cells);
    }
    std::fputc('\n', summary_);
    for (const auto &[reason, cells] : skips_)
        std::fprintf(summary_, "SKIP %zu cells of %s\n", cells, reason.c_str());
    std::fprintf(summary_, "%zu cells passed their checks, and %zu failed\n", entries_.size(),
                 failures_);
}

void GridReport::print_csv(const Cell &cell, const Outcome *outcome, const char *check) const
{
    if (!csv_)
        return;
    std::printf("%s,%s,%s,%s,%zu,%zu,%zu,", cell.grid.c_str(), cell.type.name, cell.mode.c_str(),
                cell.input.c_str(), cell.length, cell.rows, cell.k);
    if (outcome != nullptr)
        std::printf("%.2f,%.3f,%.2f,%.3f,%s,%.3f,%s\n", 1e6 * outcome->ours.seconds,
                    outcome->ours.spread, 1e6 * outcome->peer.seconds, outcome->peer.spread,
                    outcome->peer_name.c_str(), outcome->ratio(), check);
    else
        std::printf(",,,,,,%s\n", check);
    std::fflush(stdout);
}

void GridReport::complain(const Cell &cell, const std::string &message)
{
    if (++failures_ <= most_complaints)
        std::fprintf(stderr, "%s: %s\n", cell.name().c_str(), message.c_str());
}

} // namespace bench
