// Collects the cells' outcomes, and prints a summary of each grid. A ratio is the peer's time over
// ours.
#ifndef BENCH_GRID_REPORT_H
#define BENCH_GRID_REPORT_H

#include "bench/harness/grid/cell.h"

#include <cstdio>
#include <map>

namespace bench
{

class GridReport
{
  public:
    struct Entry {
        Cell cell;
        Outcome outcome;
    };

    // With `csv`, each cell goes to standard output at once, and the summary to standard error.
    GridReport(bool csv, const std::string &machine);

    void add(const Cell &cell, const Outcome &outcome);
    void add_skip(const Cell &cell, const std::string &reason);
    void add_error(const Cell &cell, const std::string &message);

    void summarize(size_t worst_cells) const;

    bool is_all_right() const
    {
        return failures_ == 0;
    }

  private:
    void print_csv(const Cell &cell, const Outcome *outcome, const char *check) const;
    void complain(const Cell &cell, const std::string &message);

    bool csv_;
    std::FILE *summary_;
    std::vector<Entry> entries_; // the cells that were right
    std::map<std::string, size_t> skips_;
    size_t failures_ = 0;
};

} // namespace bench

#endif
