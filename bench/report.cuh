// Prints results as they come, as a table or as CSV. A ratio is the peer's time over ours.
#ifndef BENCH_REPORT_CUH
#define BENCH_REPORT_CUH

#include "bench/row.cuh"

namespace bench
{

class Report
{
  public:
    // Prints the heading. With CSV, `machine` goes to standard error.
    Report(bool csv, const std::string &machine);

    void add(const Row &row, const Result &result);

    // For a row that could not run.
    void add_error(const Row &row, const std::string &message);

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
    std::string group_;
    std::vector<Member> members_; // of the group, those with a peer and a right output
};

} // namespace bench

#endif
