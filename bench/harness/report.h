// Prints results as they come, as a table or as CSV. A ratio is the peer's time over ours.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "bench/harness/suite.h"

namespace bench
{

class Report
{
  public:
    explicit Report(bool csv) : csv_(csv) {}

    // Prints the heading of a processor's rows. With CSV, `machine` goes to standard error.
    void start(const std::string &machine);

    void add(const Measurement &row, const Result &result);

    // For a row that could not run.
    void add_error(const Measurement &row, const std::string &message);

    // Prints the summary of the last group.
    void finish();

  private:
    struct Member {
        std::string name;
        double ratio;
    };

    void enter_group(const std::string &group);
    void summarize() const;

    bool csv_;
    bool started_ = false;
    std::string group_;
    std::vector<Member> members_; // of the group, those with a peer and a right output
};

} // namespace bench

#endif
